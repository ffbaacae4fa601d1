// Package sse writes server-sent events in a way that survives a proxy with its
// default settings, and shares one value among many streams so that a slow one
// delays no other.
package sse
