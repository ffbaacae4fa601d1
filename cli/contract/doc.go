// Package contract reads rpc_contract.json, writes the Go, GDScript and
// reference page that follow from it, and checks that those files still do.
package contract
