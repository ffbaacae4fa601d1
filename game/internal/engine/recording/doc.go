// Package recording remembers the last minutes of a zone.
package recording
