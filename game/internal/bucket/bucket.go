// Package bucket limits the rate of what arrives on the game port. It is asked
// about every input of every player, so unlike a rate.Limiter a [Bucket] has no
// lock, reads no clock and takes 16 bytes.
package bucket

import "time"

// A Bucket is a token bucket. The zero value is full.
type Bucket struct {
	spent float64
	at    time.Duration
}

// Take reports whether it could take this many tokens at now, from a bucket that
// holds burst and gains rate a second.
func (b *Bucket) Take(now time.Duration, tokens int, rate float64, burst int) bool {
	if now > b.at {
		b.spent, b.at = max(b.spent-(now-b.at).Seconds()*rate, 0), now
	}
	if b.spent+float64(tokens) > float64(burst) {
		return false
	}
	b.spent += float64(tokens)
	return true
}
