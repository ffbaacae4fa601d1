// Package frame is the HTTP plumbing that the portal and the admin panel share: security
// headers, the client's address, sessions and roles, and reading requests and
// writing pages, JSON and errors.
//
// A handler returns an error. A refusal (package refusal) is shown as it is, and
// any other is logged and hidden; either way as a page, a notice or a problem
// document, whichever the request can use.
package frame
