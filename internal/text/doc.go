// Package text decides what people may write: it cleans chat lines and reasons,
// and checks names and tells when two of them are too much alike.
package text
