// Package refusal is how a rule says no: with an [Error] whose message is written
// for the person who asked, or through a [RateLimit]. Any other error is a fault
// of ours, and is logged and not shown.
package refusal
