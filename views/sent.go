package views

import "context"

// FormIDField tells the server which of a plugin's forms was sent.
const FormIDField = "waystone_form_id"

type sentKey struct{}

// A Sent is a plugin's form that was refused, on its way to being shown again.
type Sent struct {
	*Form
	// Shown is set once the page turns out to have the form still.
	Shown bool
	// Controls names the fields that can show an error, which a hidden one cannot.
	Controls []string
}

// WithSent returns a context in which a page renders with a refused form.
func WithSent(ctx context.Context, sent *Sent) context.Context {
	return context.WithValue(ctx, sentKey{}, sent)
}

// SentForm returns the refused form if it has this id, and otherwise nil.
func SentForm(ctx context.Context, id string) *Sent {
	sent, ok := ctx.Value(sentKey{}).(*Sent)
	if !ok || sent.ID != id {
		return nil
	}
	sent.Shown = true
	return sent
}
