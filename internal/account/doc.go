// Package account holds the rules of accounts: who may have which name, how they
// prove who they are, and their sessions. Whatever a user did wrong comes back as
// a refusal (package refusal), ready to show.
package account
