package action

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"

	"github.com/waystone-mmo/waystone/internal/account"
	"github.com/waystone-mmo/waystone/internal/command"
	"github.com/waystone-mmo/waystone/internal/gameinfo"
	"github.com/waystone-mmo/waystone/internal/moderation"
	"github.com/waystone-mmo/waystone/internal/rules"
	"github.com/waystone-mmo/waystone/views"
	"github.com/waystone-mmo/waystone/web/internal/frame"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// An Action is one thing that staff can do. Its input I is a struct, which is
// read from a form or a JSON body by the same field names.
type Action[I any] struct {
	// Name is what the audit log calls the action.
	Name string
	// Role is the lowest role that may do it.
	Role rules.Role
	// API is the method and path of its call, such as "POST /kicks".
	API string
	// Form is the path that its form or button posts to. The form is on the page
	// at that path, if there is one, and otherwise on the page above it.
	Form string
	// FormID is the form's id in the view. A plain button has none.
	FormID string
	// Dialog, if set, shows the form on a page of its own, at the path Form.
	Dialog func(*views.Form) templ.Component
	// Do checks the input and makes the change. An error undoes all of it.
	Do func(ctx context.Context, tx *Tx, in I) (Result, error)
}

// A Result is what an action did.
type Result struct {
	// Detail goes in the audit log.
	Detail string
	// Command, if not nil, goes to the game servers, and its outcome is shown.
	Command command.Command
	// CommandID and Repeat are set by [Action.Run]. Repeat means that the form had
	// been sent before: nothing was done, and CommandID is the first one's.
	CommandID int64
	Repeat    bool
	// SanctionID is the sanction that was imposed or lifted.
	SanctionID int64
	// ReportID is the report that was filed, to whose page a form then leads.
	ReportID int64
	// Notice is what the page says if there is no command, in place of "Done."
	Notice string
	// Reply, if not nil, is the API's reply, and Status is its status.
	Reply  any
	Status int
	// Show, if not nil, is shown once in the form. It is for what must not be stored.
	Show url.Values
}

// Env is what actions need of the process.
type Env struct {
	Pool    *pgxpool.Pool
	Content *gameinfo.Catalog
	// PortalURL begins password reset links.
	PortalURL string
}

// Staff is one member of staff, acting from one address.
type Staff struct {
	Env
	account.Account
	Address netip.Addr
	// FormKey identifies the form that was sent, if any. Its action happens only once.
	FormKey []byte
}

// StaffOf returns who sent r.
func (e Env) StaffOf(r *http.Request) Staff {
	return Staff{Env: e, Account: frame.Who(r).Account, Address: frame.Address(r), FormKey: frame.FormKey(r)}
}

// defined and names are filled as the package is initialised, and only read after.
var (
	defined []interface{ mount(server) }
	names   = slices.Clone(moderation.Actions)
)

// define adds an action to those that [Mount] serves. otherNames are any more
// names that it gives its audit entries.
func define[I any](a Action[I], otherNames ...string) Action[I] {
	defined = append(defined, a)
	names = append(append(names, a.Name), otherNames...)
	return a
}

// Names lists every action that the audit log may have, with those of plugins, in alphabetical order.
func Names(ofPlugins ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, ofPlugins))))
}

// Run does the action as staff. id is the {id} in the action's paths, if they have one.
func (a Action[I]) Run(ctx context.Context, staff Staff, id int64, in I) (result Result, err error) {
	err = pgx.BeginFunc(ctx, staff.Pool, func(db pgx.Tx) error {
		tx := &Tx{Tx: db, Staff: staff, ID: id, entry: moderation.Entry{
			Actor: staff.Username, Address: staff.Address, Action: a.Name, IdempotencyKey: staff.FormKey,
		}}
		if err := tx.authorise(ctx, a.Role); err != nil {
			return err
		}
		if staff.FormKey != nil {
			// Staff actions take turns, so an earlier one has committed or failed by now.
			if result.CommandID, result.Repeat, err = moderation.Audited(ctx, db, staff.FormKey); result.Repeat || err != nil {
				result.Notice = "That form was sent twice, and carried out once."
				return err
			}
		}
		if result, err = a.Do(ctx, tx, in); err != nil {
			return err
		}
		if result.Command != nil {
			if result.CommandID, err = command.Queue(ctx, db, result.Command); err != nil {
				return err
			}
		}
		tx.entry.Detail, tx.entry.CommandID = result.Detail, result.CommandID
		return moderation.Audit(ctx, db, tx.entry)
	})
	return result, err
}
