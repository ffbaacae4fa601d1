// Package ledger keeps what characters own, and the record of how they came to
// own it. [Apply] is the only writer of either, so the two always agree, and
// [Check] proves that they do.
package ledger
