package lua

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// The page cannot know how many nodes there are. It waits up to firstAnswer for
// one, and then until they have been quiet for moreAnswers, or up to reloadAnswer
// for one that is reloading.
const (
	firstAnswer  = 2 * time.Second
	moreAnswers  = 200 * time.Millisecond
	reloadAnswer = 20 * time.Second
	maxAnswers   = 1024
)

//go:embed page.html
var pageHTML string

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"utc": func(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" },
}).Parse(pageHTML))

// page shows which version of the scripts each node runs. A POST reloads them.
type page struct{ server game.Server }

func (p page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reload := r.Method == http.MethodPost
	nodes := p.ask(r.Context(), request{ID: rand.Text(), Reload: reload})
	var html bytes.Buffer
	if err := pageTemplate.Execute(&html, map[string]any{"Nodes": nodes, "Reloaded": reload}); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = html.WriteTo(w) // it fails only if the browser has gone
}

// ask returns the nodes' answers, sorted by node.
func (p page) ask(ctx context.Context, r request) []status {
	answers := make(chan status, maxAnswers)
	defer p.server.Subscribe(statusTopic, func(payload []byte) {
		var s status
		if json.Unmarshal(payload, &s) == nil && s.Request == r.ID {
			select {
			case answers <- s:
			default:
			}
		}
	})()
	payload, _ := json.Marshal(r) // a string and a bool always encode
	p.server.Publish(requestTopic, payload)

	byNode := map[string]status{}
	var nodes []status
	for wait := firstAnswer; ; {
		select {
		case <-ctx.Done():
			return nodes
		case <-time.After(wait):
			return nodes
		case s := <-answers:
			byNode[s.Node] = s
		}
		nodes, wait = nil, moreAnswers
		for _, name := range slices.Sorted(maps.Keys(byNode)) {
			if nodes = append(nodes, byNode[name]); byNode[name].Reloading {
				wait = reloadAnswer
			}
		}
	}
}
