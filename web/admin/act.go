package admin

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"

	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/refusal"
	"github.com/waystone-mmo/waystone/views"
	view "github.com/waystone-mmo/waystone/views/admin"
	"github.com/waystone-mmo/waystone/web/internal/frame"
)

// Most commands are answered in milliseconds, so a reply waits a little for the
// outcome, and the asker seldom has to ask again.
const (
	outcomeWait = 500 * time.Millisecond
	outcomePoll = 25 * time.Millisecond
)

// An action is something that staff do, with what it needs in the request.
type action func(r *http.Request, staff moderation.Staff) (moderation.Receipt, error)

// A formAction is an action that a form asks for.
type formAction func(r *http.Request, staff moderation.Staff, form *views.Form) (moderation.Receipt, error)

func (p *Panel) staff(r *http.Request) moderation.Staff {
	return moderation.Staff{Pool: p.site.Pool, Account: frame.Who(r).Account, Address: frame.Address(r)}
}

// submit serves the form with this id, which stands on pg.
func (p *Panel) submit(id string, pg page, do formAction) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		form := frame.ReadForm(r, id)
		receipt, err := do(r, p.staff(r), form)
		if err != nil {
			return refuse(w, r, form, err, pg)
		}
		return p.goBack(w, r, receipt)
	}
}

// refuse shows pg again, with what was typed into form and why it was refused.
func refuse(w http.ResponseWriter, r *http.Request, form *views.Form, why error, pg page) error {
	component, err := pg(r, form)
	if err != nil {
		return err
	}
	return frame.Refuse(w, r, form, why, component)
}

// press serves a button that has no fields.
func (p *Panel) press(do action) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		receipt, err := do(r, p.staff(r))
		if err != nil {
			return err
		}
		return p.goBack(w, r, receipt)
	}
}

// goBack returns to the page that a form was sent from, to show the outcome there.
func (p *Panel) goBack(w http.ResponseWriter, r *http.Request, receipt moderation.Receipt) error {
	back, err := url.Parse(frame.Here(r))
	// Without JavaScript, a form may have been shown at its own address.
	if err != nil || back.Path == r.URL.Path {
		back = &url.URL{Path: path.Dir(r.URL.Path)}
	}
	query := back.Query()
	if query.Del(view.CommandParam); receipt.CommandID == 0 {
		frame.Flash(r, "Done.")
	} else {
		p.await(r.Context(), receipt.CommandID)
		query.Set(view.CommandParam, strconv.FormatInt(receipt.CommandID, 10))
	}
	back.RawQuery = query.Encode()
	frame.Redirect(w, r, back.RequestURI())
	return nil
}

// call serves an action of the API.
func (p *Panel) call(do action) frame.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		receipt, err := do(r, p.staff(r))
		if err != nil {
			return err
		} else if receipt.CommandID == 0 {
			return frame.NoContent(w)
		}
		w.Header().Set("Location", frame.APIPrefix+"/commands/"+strconv.FormatInt(receipt.CommandID, 10))
		return frame.JSON(w, http.StatusAccepted, struct {
			Command    command.Outcome `json:"command"`
			SanctionID int64           `json:"sanction_id,string,omitempty"`
		}{p.await(r.Context(), receipt.CommandID), receipt.SanctionID})
	}
}

// withBody gives an action the request's JSON body.
func withBody[B any](do func(*http.Request, moderation.Staff, B) (moderation.Receipt, error)) action {
	return func(r *http.Request, staff moderation.Staff) (moderation.Receipt, error) {
		var body B
		if err := frame.Decode(r, &body); err != nil {
			return moderation.Receipt{}, err
		}
		return do(r, staff, body)
	}
}

// await returns what is known of a command after at most outcomeWait. It cannot
// fail: the action has committed, and an error would invite sending it again.
func (p *Panel) await(ctx context.Context, id int64) command.Outcome {
	ctx, cancel := context.WithTimeout(ctx, 2*outcomeWait)
	defer cancel()
	known := command.Outcome{ID: id, Status: command.Queued}
	for deadline := time.Now().Add(outcomeWait); ; time.Sleep(outcomePoll) {
		outcome, err := command.Get(ctx, p.site.Pool, id)
		if err != nil {
			return known
		}
		if known = outcome; known.Status != command.Queued || time.Now().After(deadline) {
			return known
		}
	}
}

func (p *Panel) outcome(r *http.Request) (command.Outcome, error) {
	outcome, err := command.Get(r.Context(), p.site.Pool, frame.ID(r, "id"))
	if errors.Is(err, command.ErrUnknown) {
		err = refusal.NotFound("There is no such command.")
	}
	return outcome, err
}

func (p *Panel) outcomeNotice(w http.ResponseWriter, r *http.Request) error {
	outcome, err := p.outcome(r)
	if err != nil {
		return err
	}
	return frame.Render(w, r, view.Outcome(outcome))
}

// none is the receipt of an action that needs nothing of the game servers.
func none(err error) (moderation.Receipt, error) { return moderation.Receipt{}, err }
