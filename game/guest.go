package game

// ErrGuest is what to tell a limited guest who tries something that throwaway accounts
// would abuse, such as world chat or trade by mail. [Player.LimitedGuest] and
// [Directory.LimitedGuest] say who is one.
const ErrGuest Denial = "Guests cannot do that. Claim your account first: you keep everything."
