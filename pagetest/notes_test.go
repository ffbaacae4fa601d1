package pagetest_test

import (
	"context"
	"errors"
	"io"
	"strconv"
	"testing"
	"testing/fstest"
	"time"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/gametest"
	"github.com/waystone-mmo/waystone/game/pages"
	"github.com/waystone-mmo/waystone/game/ui"
	"github.com/waystone-mmo/waystone/pagetest"
	"github.com/waystone-mmo/waystone/test/webtest"
)

// notes is a plugin that uses every kind of route.
type notes struct{ db game.DB }

type note struct {
	ID   pages.ID `json:"id"`
	Text string   `json:"text"`
}

type newNote struct {
	Text   string   `json:"text" doc:"One line."`
	Urgent bool     `json:"urgent,omitempty"`
	After  pages.ID `json:"after,omitempty"`
}

func notesPlugin() game.Plugin {
	schema := fstest.MapFS{"schema/0001_notes.sql": {Data: []byte(
		`CREATE TABLE notes_notes (id bigserial PRIMARY KEY, character_id bigint NOT NULL, text text NOT NULL, key text UNIQUE)`)}}
	return game.Plugin{ID: "notes", Migrations: schema, Setup: func(s game.Setup) error {
		n := notes{s.Server().SQL()}
		pages.Stylesheet(s, []byte(".note { color: red; }"))

		portal := pages.Portal(s)
		portal.Page("/notes", n.everyone, pages.Public(), pages.InNav("Notes"))
		own := portal.Page("/characters/{id}/notes", n.page)
		pages.Form(own, "add", n.add)
		pages.Form(portal.CharacterSection(n.section), "quick-note", n.add)
		pages.Call(portal, "GET /notes", "List all notes", n.list, pages.Public())
		pages.Call(portal, "POST /characters/{id}/notes", "Add a note", n.create, pages.Created())
		pages.CallNoContent(portal, "POST /notes/bell", "Ring", func(r *pages.Request, _ pages.None) error {
			return r.Spend(game.RateLimit{Name: "notes.bell", Burst: 2, Interval: time.Minute})
		})

		admin := pages.Admin(s)
		admin.Page("/notes", n.everyone, pages.InNav("Notes"))
		pages.Form(admin.CharacterSection(n.section), "quick-note", n.add)
		admin.AccountSection(func(r *pages.Request) (templ.Component, error) {
			return ui.Card("Notes of " + r.Target.Username), nil
		}, pages.Role(game.RoleAdmin))
		pages.CallNoContent(admin, "DELETE /notes/{note}", "Remove a note", n.remove, pages.Audited("remove"))
		return nil
	}}
}

// within is templ's "@parent { children }".
func within(parent templ.Component, children ...templ.Component) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		return parent.Render(templ.WithChildren(ctx, templ.Join(children...)), w)
	})
}

func (n notes) list(r *pages.Request, _ pages.None) (pages.List[note], error) {
	rows, _ := n.db.Query(r.Context(), `SELECT id, text FROM notes_notes WHERE id > $1 AND $3::bigint IN (0, character_id) ORDER BY id LIMIT $2`,
		r.Paging.CursorID(), r.Paging.Limit(), r.Character.ID)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[note])
	return pages.Cut(found, r.Paging, func(n note) pages.ID { return n.ID }), err
}

func (n notes) shown(r *pages.Request) (templ.Component, error) {
	list, err := n.list(r, pages.None{})
	var all []templ.Component
	for _, note := range list.Items {
		if note.Text == "panic" {
			panic("a note said so")
		}
		all = append(all, ui.Badge(ui.Neutral, note.Text))
	}
	return within(ui.Live("notes"), append(all, ui.Pager(list.Next))...), err
}

func (n notes) everyone(r *pages.Request) (templ.Component, error) {
	own, err := r.Characters()
	if err != nil {
		return nil, err
	}
	list, err := n.shown(r)
	lead := "Reader " + strconv.FormatInt(r.Account.ID, 10) + r.Header.Get("Cookie") + " has " + strconv.Itoa(len(own))
	return within(ui.Layout("Notes"), ui.Heading("Notes", lead), list), err
}

func noteForm(id, action string) templ.Component {
	return within(ui.Form(id, action),
		ui.Input(ui.Field{Name: "text", Label: "Text"}), ui.Checkbox(ui.Field{Name: "urgent", Label: "Urgent", Value: "on"}), ui.Submit("Add"))
}

func (n notes) page(r *pages.Request) (templ.Component, error) {
	list, err := n.shown(r)
	return within(ui.Layout("Notes"), list, noteForm("add", r.URL.Path+"/add")), err
}

func (n notes) section(r *pages.Request) (templ.Component, error) {
	list, err := n.shown(r)
	return within(ui.Card("Notes on "+r.Character.Name), list, noteForm("quick", r.URL.Path+"/quick-note")), err
}

func (n notes) create(r *pages.Request, in newNote) (made note, err error) {
	if err := r.CheckMute(); err != nil {
		return made, err
	}
	switch in.Text {
	case "":
		return made, pages.Invalid("text", "Write something.")
	case "no":
		return made, game.Deny("Not that.")
	case "fault":
		return made, errors.New("a secret cause")
	}
	made.Text = in.Text
	err = n.db.QueryRow(r.Context(), `INSERT INTO notes_notes (character_id, text, key) VALUES ($1, $2, $3)
		ON CONFLICT (key) DO UPDATE SET key = $3 RETURNING id`, r.Character.ID, in.Text, r.Key).Scan(&made.ID)
	return made, err
}

func (n notes) add(r *pages.Request, in newNote) error {
	_, err := n.create(r, in)
	r.Notice("Noted.")
	return err
}

func (n notes) remove(r *pages.Request, _ pages.None) error {
	return pgx.BeginFunc(r.Context(), n.db, func(tx pgx.Tx) error {
		var text string
		if err := tx.QueryRow(r.Context(), `DELETE FROM notes_notes WHERE id = $1 RETURNING text`, r.ID("note")).Scan(&text); errors.Is(err, pgx.ErrNoRows) {
			return pages.NotFound("There is no such note.")
		} else if err != nil {
			return err
		}
		return r.Audit(tx, "note "+r.PathValue("note"), "It said: "+text)
	})
}

type fixture struct {
	*gametest.World
	site *pagetest.Site
	t    *testing.T
}

func start(t *testing.T) fixture {
	w := gametest.New(t, gametest.Config{Plugins: []game.Plugin{notesPlugin()}, Database: true, AllowPanics: true})
	return fixture{w, pagetest.New(t, w), t}
}

func (f fixture) portal(as *gametest.Client) *pagetest.Client {
	return webtest.Checked(f.t, f.site.Portal(as))
}

func (f fixture) admin(as *gametest.Client) *pagetest.Client {
	return webtest.Checked(f.t, f.site.Admin(as))
}

func (f fixture) wantCount(want int, from string) {
	f.t.Helper()
	var got int
	if err := f.SQL().QueryRow(f.t.Context(), "SELECT count(*) FROM "+from).Scan(&got); err != nil || got != want {
		f.t.Errorf("%s: %d rows, want %d; error %v", from, got, want, err)
	}
}

func pathOf(c *gametest.Client) string { return "/characters/" + pages.ID(c.CharacterID()).String() }
