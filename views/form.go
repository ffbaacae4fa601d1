package views

import (
	"net/url"

	"github.com/a-h/templ"
)

// A Form holds what was typed into a form, and what was wrong with it.
type Form struct {
	// ID is the form element's id, unique in its page.
	ID     string
	Values url.Values
	// Errors holds a message for each field at fault. One under "" is about the
	// form as a whole.
	Errors map[string]string
}

// NewForm returns an empty form.
func NewForm(id string) *Form {
	return &Form{ID: id, Values: url.Values{}, Errors: map[string]string{}}
}

// For returns f if it is the form with this id, and otherwise an empty one. f may
// be nil. A page with several forms takes the one that was sent, if any, and calls
// For at each.
func (f *Form) For(id string) *Form {
	if f != nil && f.ID == id {
		return f
	}
	return NewForm(id)
}

// Get returns what was typed into a field.
func (f *Form) Get(name string) string { return f.Values.Get(name) }

// Default fills a field that the form was not sent with, and returns f.
func (f *Form) Default(name, value string) *Form {
	if !f.Values.Has(name) {
		f.Values.Set(name, value)
	}
	return f
}

// A Field describes one control of a form.
type Field struct {
	Name  string
	Label string
	// Type is an input's type; "text" if empty. A password is never sent back.
	Type         string
	Hint         string
	Placeholder  string
	Autocomplete string
	// Optional lets the browser send the field empty.
	Optional  bool
	Autofocus bool
}

// An Option is one choice of a [Select].
type Option struct{ Value, Label string }

func (f *Form) fieldID(field Field) string { return f.ID + "-" + field.Name }

// attributes returns what every kind of control has. After a refusal the focus
// goes to the first field at fault.
func (f *Form) attributes(field Field) templ.Attributes {
	id := f.fieldID(field)
	wrong := f.Errors[field.Name] != ""
	attributes := templ.Attributes{
		"id":        id,
		"name":      field.Name,
		"required":  !field.Optional,
		"autofocus": wrong || (field.Autofocus && (len(f.Errors) == 0 || f.Errors[""] != "")),
	}
	if wrong {
		attributes["aria-invalid"] = "true"
	}
	if wrong || field.Hint != "" {
		attributes["aria-describedby"] = id + "-note"
	}
	if field.Placeholder != "" {
		attributes["placeholder"] = field.Placeholder
	}
	if field.Autocomplete != "" {
		attributes["autocomplete"] = field.Autocomplete
	}
	return attributes
}
