// Package httpd runs an HTTP server that can face the internet: with timeouts, a
// cap on connections that slow clients cannot use to lock others out, and HTTPS.
package httpd
