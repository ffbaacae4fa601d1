// Package rpc is the Go side of the stock RPC groups and the movement
// constants. "waystone contract gen" writes all of it but this file from
// rpc_contract.json.
//
// For a call that clients make there is a function that registers its handler,
// such as [OnChatSay]. For a call that the server makes there is a function
// that sends it, such as [ChatSaid]. [Session] and [World] are the server's own,
// and have neither.
package rpc
