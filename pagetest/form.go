package pagetest

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

// A Form is a form of a page, with the values that a browser would send.
type Form struct {
	Action string
	Values url.Values

	client *Client
}

// Form returns the page's first form that has this id, or whose action ends in "/" and
// name. It fails the test if there is none.
func (r *Reply) Form(name string) *Form {
	r.t.Helper()
	page, err := html.Parse(strings.NewReader(r.Text))
	if err != nil {
		r.Fatalf("%v", err)
	}
	for node := range page.Descendants() {
		if node.Type != html.ElementNode || node.Data != "form" {
			continue
		}
		id, _ := attribute(node, "id")
		if action, _ := attribute(node, "action"); id == name || strings.HasSuffix(action, "/"+name) {
			return &Form{Action: action, Values: valuesOf(node), client: r.client.With("Referer", r.Request.URL.String())}
		}
	}
	r.Fatalf("there is no form %q", name)
	return nil
}

// Submit sends the form, with changes given as name, value, name, value. To call it again
// with the same changes is a double click.
func (f *Form) Submit(changes ...string) *Reply {
	f.client.t.Helper()
	values := maps.Clone(f.Values)
	for i := 0; i < len(changes); i += 2 {
		values.Set(changes[i], changes[i+1])
	}
	return f.client.With("Content-Type", "application/x-www-form-urlencoded").Do(http.MethodPost, f.Action, strings.NewReader(values.Encode()))
}

// Follow asks for the page that a form has led to. It fails the test if the form was refused.
func (r *Reply) Follow() *Reply {
	r.t.Helper()
	return r.client.Get(r.Want(http.StatusSeeOther).Header.Get("Location"))
}

func valuesOf(form *html.Node) url.Values {
	values := url.Values{}
	for node := range form.Descendants() {
		name, named := attribute(node, "name")
		value, _ := attribute(node, "value")
		kind, _ := attribute(node, "type")
		_, checked := attribute(node, "checked")
		switch {
		case !named || node.Data == "button", kind == "checkbox" && !checked:
			continue
		case kind == "checkbox" && value == "":
			value = "on"
		case node.Data == "textarea" && node.FirstChild != nil:
			value = node.FirstChild.Data
		case node.Data == "select":
			value = chosen(node)
		}
		values.Add(name, value)
	}
	return values
}

// chosen returns the value of the selected option, or else of the first.
func chosen(choice *html.Node) (value string) {
	first := true
	for option := range choice.Descendants() {
		if _, selected := attribute(option, "selected"); option.Type == html.ElementNode && option.Data == "option" && (first || selected) {
			value, _ = attribute(option, "value")
			first = false
		}
	}
	return value
}

func attribute(node *html.Node, name string) (value string, ok bool) {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}
