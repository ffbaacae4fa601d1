// Package monitor watches the whole cluster for the admin panel. It joins the
// reports that nodes send over the bus with the registry in the database, and
// keeps the history behind the dashboard's charts and the status page.
package monitor
