// Package clip is the part of a zone's recording that is kept with a report, and its
// stored format, which docs/clip-format.md describes. It has no database.
package clip
