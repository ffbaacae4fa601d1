//go:build !linux

package udp

type sysBatch struct{}

var newDriver = newPortable
