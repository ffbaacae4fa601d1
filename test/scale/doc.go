// Package scale has only benchmarks. They show that the web side's pages do not
// slow down as the database grows, nor its dashboards as more are opened.
package scale
