package zone

import (
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/internal/backend"
	"github.com/waystone-mmo/waystone/game/internal/operation"
	"github.com/waystone-mmo/waystone/internal/ledger"
)

// maxProposals is how often an operation may come back with other moves than the hooks
// last allowed, as when others keep changing the vault that it empties.
const maxProposals = 4

// A registered is one plugin's game.Operation.
type registered struct {
	rt *Runtime
	// owner's name is the operation's, as in "mail.send".
	owner
	run backend.RunOperation

	setup  *setup
	before []func(player any, args []byte) error
	checks []func(player any, args, result []byte) error
	after  []func(player any, args, result []byte) error
}

// dataNames has the operations and the kinds of vault that plugins have registered.
type dataNames struct {
	operations map[string]*registered
	vaults     map[string]bool
}

var (
	_ backend.DataSetup  = (*setup)(nil)
	_ backend.DataServer = (*server)(nil)
)

func (s *setup) Vault(name string) string {
	full := s.plugin.ID + "." + name
	if !s.failed(checkIdentifier("the vault name", name)) && s.rt.data.vaults[full] {
		s.failf("the vault %s is registered twice", full)
	}
	s.rt.data.vaults[full] = true
	return full
}

func (s *setup) Operation(name string, types []reflect.Type, run backend.RunOperation) backend.Operation {
	op := &registered{rt: s.rt, owner: s.owner(s.plugin.ID + "." + name), run: run, setup: s}
	if !s.failed(checkIdentifier("the operation name", name)) && s.rt.data.operations[op.name] != nil {
		s.failf("the operation %s is registered twice", op.name)
	}
	for _, t := range types {
		if err := checkEncodes(t, map[reflect.Type]bool{}); err != nil {
			s.failf("the operation %s: %w", op.name, err)
		}
	}
	s.rt.data.operations[op.name] = op
	return op
}

// checkEncodes refuses a type that would lose a field on its way through JSON.
func checkEncodes(t reflect.Type, seen map[reflect.Type]bool) error {
	if p := reflect.PointerTo(t); seen[t] || p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return checkEncodes(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() && !field.Anonymous {
				return fmt.Errorf("%v travels as JSON, so its field %s must be exported", t, field.Name)
			}
			if err := checkEncodes(field.Type, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func (rt *Runtime) pluginOf(o owner) operation.Plugin {
	return operation.Plugin{Items: rt.catalog.Items, Protect: o.protect}
}

func (op *registered) call(r operation.Request) operation.Call {
	return operation.Call{Request: r, Plugin: op.rt.pluginOf(op.owner), Run: op.run}
}

// Before implements backend.Operation.
func (op *registered) Before(hook func(any, []byte) error) {
	op.setup.mustBeOpen()
	op.before = append(op.before, hook)
}

// Check implements backend.Operation.
func (op *registered) Check(hook func(any, []byte, []byte) error) {
	op.setup.mustBeOpen()
	op.checks = append(op.checks, hook)
}

// After implements backend.Operation.
func (op *registered) After(hook func(any, []byte, []byte) error) {
	op.setup.mustBeOpen()
	op.after = append(op.after, hook)
}

// Start implements backend.Operation.
func (op *registered) Start(player any, key string, args []byte, invalid error, done func([]byte, error)) {
	p := player.(*Player)
	r, err := operation.NewRequest(op.name, p.characterID, key, args)
	p.operate(op, op.call(r), errors.Join(invalid, err), done)
}

// Run implements backend.Operation.
func (op *registered) Run(ctx context.Context, characterID int64, key string, args []byte) ([]byte, error) {
	r, err := operation.NewRequest(op.name, characterID, key, args)
	if err != nil {
		return nil, err
	}
	if characterID == 0 {
		return operation.InPlace(ctx, &op.rt.sql, op.call(r))
	}
	pool, err := operation.Pool(ctx, &op.rt.sql)
	if err != nil {
		return nil, err
	}
	process := (&server{rt: op.rt}).process()
	if process.Send != nil {
		return process.Send(ctx, r)
	}
	return operation.Send(ctx, pool, process.Bus, r)
}

// Transact implements backend.DataServer.
func (s *server) Transact(ctx context.Context, name, key string, result reflect.Type, run backend.RunOperation) ([]byte, error) {
	if err := errors.Join(checkIdentifier("the transaction name", name), checkEncodes(result, map[reflect.Type]bool{})); err != nil {
		return nil, err
	}
	return (&registered{rt: s.rt, owner: owner{s.plugin, s.plugin.ID + "." + name}, run: run}).Run(ctx, 0, key, nil)
}

func (s *server) Contents(ctx context.Context, holders ...game.Holder) ([]game.Goods, error) {
	return operation.Contents(ctx, &s.rt.sql, holders)
}

// Operate runs a request from outside the zone for p. sent is as in operation.Call.
func (p *Player) Operate(r operation.Request, sent bool, done func(result []byte, err error)) {
	op := p.zone.rt.data.operations[r.Name]
	if op == nil { // it comes from a newer server, in the middle of a rolling upgrade
		p.zone.Deliver(func() { done(nil, fmt.Errorf("this server has no operation %s", r.Name)) })
		return
	}
	call := op.call(r)
	call.Sent = sent
	p.operate(op, call, nil, done)
}

// A queuedOperation is one call of an operation for a player.
type queuedOperation struct {
	*registered
	call   operation.Call
	result []byte
}

// operate queues call as a transfer whose moves are not known yet.
func (p *Player) operate(op *registered, call operation.Call, invalid error, done func([]byte, error)) {
	t := &transfer{Transfer: game.Transfer{Reason: call.Name}, owner: op.owner, operation: &queuedOperation{registered: op, call: call}}
	t.done = func(err error) { done(t.operation.result, err) }
	if invalid == nil {
		invalid = p.zone.admit(t, p)
	}
	p.zone.enqueue(t, invalid)
}

// startOperation begins t, whose turn has come, or says why it cannot.
func (z *Zone) startOperation(t *transfer) error {
	if err := z.checkParties(t); err != nil {
		return err
	}
	for _, hook := range t.operation.before {
		if err := z.run(t.owner, func() error { return hook(t.parties[0], t.operation.call.Arguments) }); err != nil {
			return err
		}
	}
	z.runOperation(t, 0)
	return nil
}

// announce runs the After hooks of an operation that has committed.
func (op *queuedOperation) announce(p *Player) {
	for _, hook := range op.after {
		err := p.zone.run(op.owner, func() error { return hook(p, op.call.Arguments, op.result) })
		if err != nil && !errors.Is(err, errPanicked) {
			p.zone.log.Error("run the hook after an operation", "operation", op.name, "error", err)
		}
	}
}

// runOperation has the host run t's call, again each time that it comes back with moves
// for the hooks to allow.
func (z *Zone) runOperation(t *transfer, proposals int) {
	op := t.operation
	op.call.Fence, op.call.Unchecked = t.parties[0].client.Fence(), proposals == 0 && len(op.checks) > 0
	z.host.Operate(op.call, func(outcome operation.Outcome, err error) {
		z.Deliver(func() {
			if proposed, ok := errors.AsType[*operation.UncheckedError](err); ok && proposals == maxProposals {
				z.log.Warn("an operation makes other moves each time that it is run", "operation", t.Reason)
				err = game.ErrBusy
			} else if ok {
				t.Moves, op.call.Allowed = t.movesOf(proposed.Moves), proposed.Moves
				if err = z.checkProposal(t, proposed.Result); err == nil {
					z.runOperation(t, proposals+1)
					return
				}
			}
			op.result = outcome.Result
			z.finish(t, outcome.Receipt, err)
		})
	})
}

// checkProposal shows the hooks what t would do.
func (z *Zone) checkProposal(t *transfer, result []byte) error {
	if err := z.checkParties(t); err != nil {
		return err
	}
	for _, hook := range t.operation.checks {
		if err := z.run(t.owner, func() error { return hook(t.parties[0], t.operation.call.Arguments, result) }); err != nil {
			return err
		}
	}
	if len(t.Moves) == 0 {
		return nil
	}
	return z.runChecks(t)
}

// movesOf returns the ledger's moves as plugins see them.
func (t *transfer) movesOf(moves []ledger.Move) []game.Move {
	player := func(id int64) game.Player {
		for _, p := range t.parties {
			if p.characterID == id {
				return p
			}
		}
		return nil
	}
	shown := make([]game.Move, len(moves))
	for i, m := range moves {
		shown[i] = game.Move{
			From: player(m.From), To: player(m.To), Vault: game.Holder(m.FromVault + m.ToVault),
			Item: m.Item, Count: m.Count, Unique: (*game.Unique)(m.Unique),
		}
	}
	return shown
}
