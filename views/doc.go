// Package views holds the layout of the web pages and the components that they
// share. The pages themselves are in its sub-packages. Handlers load the data;
// components never query.
//
// It is not part of Waystone's public API, and promises nothing.
package views
