// Package mail carries letters with items and gold between the characters of a world,
// online or not, in the game and on the portal. It has cash on delivery, return and
// expiry, and staff can write to one character or to all.
//
// What a letter encloses is in a vault, so the ledger follows it all the way. Other
// plugins send letters with [Service.Deliver], within a transaction of their own.
package mail
