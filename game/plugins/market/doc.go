// Package market lets the characters of a world sell items to each other at a fixed price,
// online or not, in the game and on the portal. It has search, sorting, fees, expiry and a
// price history.
//
// What is listed is in a vault. A buyer gets it at once; the seller's gold, and whatever
// does not sell, comes by mail.
package market
