// Package clientip finds a client's IP address, also behind reverse proxies,
// and gives it one spelling, so that bans, limits and logs agree on who is who.
package clientip
