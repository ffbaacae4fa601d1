// Package ledger keeps what characters and vaults hold, and the record of how they
// came to hold it. A [Book] is the only writer of either, so the two always agree,
// and [Check] proves that they do.
package ledger
