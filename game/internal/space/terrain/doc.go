// Package terrain grows a zone's island, with its trees, from a seed.
//
// client/addons/waystone/terrain.gd is its twin, and the two must give the same
// bits on every processor. So the land is made with integers alone, and each
// floating-point product is wrapped in float64(), which stops the compiler from
// fusing it with an addition on arm64.
package terrain
