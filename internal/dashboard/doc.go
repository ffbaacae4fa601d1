// Package dashboard gathers what the nodes report and what the database knows of
// them: the cluster's overview, the history of its figures, crashes, zone maps and uptime.
package dashboard
