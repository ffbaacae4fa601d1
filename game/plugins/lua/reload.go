package lua

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/waystone-mmo/waystone/game"
)

// watchInterval is how often the scripts are read. Polling works alike on every
// system, on network folders and on Kubernetes' mounted volumes.
const watchInterval = 500 * time.Millisecond

// prepare compiles sources and tries their top level, away from any zone.
func (p *plugin) prepare(sources []source) (*interpreter, error) {
	program, err := compile(sources)
	if err != nil {
		return nil, err
	}
	return p.load(program)
}

func (p *plugin) goLive(next *program) {
	p.live.Store(next)
	p.board.noteLive(next)
}

// reload puts the scripts on disk to work in every zone, or leaves every zone as
// it is and says why. It waits for the zones.
func (p *plugin) reload(ctx context.Context) error {
	p.reloading.Lock()
	defer p.reloading.Unlock()

	sources, err := readSources(p.files)
	var trial *interpreter
	if err == nil {
		trial, err = p.prepare(sources)
	}
	if err == nil {
		err = p.checkZones(ctx, trial)
	}
	if err != nil {
		p.board.noteRefusal(err)
		p.log.Error("the new scripts were refused, and the old ones go on", "version", p.live.Load().version, "error", err)
		return err
	}

	p.goLive(trial.program)
	p.log.Info("scripts reloaded", "version", trial.program.version)
	// Having begun, every zone must follow, whether or not the caller still waits.
	return p.server.EachZone(context.WithoutCancel(ctx), func(z game.Zone) { p.install(z, trial.program) })
}

func (p *plugin) checkZones(ctx context.Context, trial *interpreter) error {
	var clash error
	err := p.server.EachZone(ctx, func(z game.Zone) {
		clash = cmp.Or(clash, trial.checkCommands(z, scriptsOf(z).interpreter))
	})
	if err != nil {
		return err
	}
	return clash
}

// start has the node answer the admin page, and watch the scripts.
func (p *plugin) start(ctx context.Context) error {
	const maxWaiting = 16 // beyond that a request is dropped, and its page shows no answer from this node
	requests := make(chan request, maxWaiting)
	cancel := p.server.Subscribe(requestTopic, func(payload []byte) {
		var r request
		if json.Unmarshal(payload, &r) == nil {
			select {
			case requests <- r:
			default:
			}
		}
	})
	p.workers.Go(func() {
		defer cancel()
		for {
			select {
			case <-ctx.Done():
				return
			case r := <-requests:
				p.answer(ctx, r)
			}
		}
	})
	if p.watch {
		p.workers.Go(func() { p.watchFiles(ctx) })
	}
	return nil
}

func (p *plugin) answer(ctx context.Context, r request) {
	if r.Reload {
		p.publishStatus(r, true)
		_ = p.reload(ctx) // the status tells of a failure
	}
	p.publishStatus(r, false)
}

func (p *plugin) publishStatus(r request, reloading bool) {
	s := p.board.read()
	s.Request, s.Node, s.Watching, s.Reloading = r.ID, p.server.Name(), p.watch, reloading
	if payload, err := json.Marshal(s); err == nil {
		p.server.Publish(statusTopic, payload)
	}
}

func (p *plugin) watchFiles(ctx context.Context) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	tried := p.live.Load().version
	for previous := tried; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		sources, err := readSources(p.files)
		current := versionOf(sources)
		if err != nil {
			current = err.Error()
		}
		// Only what has stood still for a whole interval: an editor may be
		// halfway through saving.
		if current == previous && current != tried {
			tried = current
			if current != p.live.Load().version || p.board.read().Refusal != "" {
				_ = p.reload(ctx) // a failure is logged, and shown on the page
			}
		}
		previous = current
	}
}
