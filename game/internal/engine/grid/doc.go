// Package grid finds what is near a point on a square, in a time that depends on
// how much is near and not on how much there is.
package grid
