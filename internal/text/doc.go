// Package text decides what people may write: it cleans chat lines and reasons,
// checks names, and tells when two names are the same or too much alike.
package text
