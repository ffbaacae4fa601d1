package storyteller

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/waystone-mmo/waystone/game"
	"github.com/waystone-mmo/waystone/game/plugins/npc"
)

// ID is the plugin's id.
const ID = "storyteller"

// A teller is an entry of the content kind "storytellers".
type teller struct {
	NPC      string `content:"npc,required,ref=npcs"`
	Greeting string `content:"greeting,required"`
	// Thinking is shown while the model works.
	Thinking string `content:"thinking,default=Let me think..."`
	// Persona is the model's system message, and each topic a user message.
	Persona string   `content:"persona,required"`
	Topics  []string `content:"topics,required"`
	Written []string `content:"written,required"`
	// Cooldown is the least time between one player's stories from the model.
	Cooldown time.Duration `content:"cooldown,min=0,max=1h,default=10s"`
}

// A listener is the component of a player who has asked the model for a story.
type listener struct {
	waiting bool
	readyAt time.Duration
}

type stories struct {
	// tellers is keyed by NPC.
	tellers map[string]*teller
	// model is nil if none is configured.
	model *model
	log   *slog.Logger

	fromModel, written, failures game.Counter
}

// Plugin returns the plugin.
func Plugin() game.Plugin {
	return game.Plugin{ID: ID, Version: "1.0.0", Requires: []string{npc.ID}, Setup: setup}
}

func setup(s game.Setup) error {
	model, err := newModel(s.Setting)
	if err != nil {
		return err
	}
	st := &stories{
		tellers:   readTellers(s.Content()),
		model:     model,
		log:       s.Log(),
		fromModel: s.Counter("model_stories_total", "Stories that the model told."),
		written:   s.Counter("written_stories_total", "Written stories told in place of the model's."),
		failures:  s.Counter("failures_total", "Requests to the model that failed or took too long."),
	}
	game.On(s, st.talk)
	if model != nil {
		s.OnStop(func(context.Context) error {
			model.client.CloseIdleConnections()
			return nil
		})
	}
	return nil
}

func readTellers(content game.Content) map[string]*teller {
	var byID map[string]*teller
	content.Decode("storytellers", &byID)
	byNPC := map[string]*teller{}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		t := byID[id]
		if byNPC[t.NPC] != nil {
			content.Errorf("storytellers."+id+".npc", "is %q, which another storyteller has", t.NPC)
		}
		if len(t.Topics) > npc.MaxChoices {
			content.Errorf("storytellers."+id+".topics", "has more than %d entries", npc.MaxChoices)
		}
		byNPC[t.NPC] = t
	}
	return byNPC
}

func (st *stories) talk(z game.Zone, talk *npc.Talk) {
	t := st.tellers[talk.NPC]
	switch {
	case t == nil:
	case talk.Choice == "":
		talk.Reply(t.Greeting, t.Topics)
	case slices.Contains(t.Topics, talk.Choice):
		st.tell(z, t, talk)
	}
}

func (st *stories) tell(z game.Zone, t *teller, talk *npc.Talk) {
	tellWritten := func() {
		st.written.Add(1)
		talk.Reply(t.Written[z.Rand().IntN(len(t.Written))], t.Topics)
	}
	l := game.Get[listener](talk.Player)
	if st.model == nil || l != nil && (l.waiting || z.Now() < l.readyAt) {
		tellWritten()
		return
	}
	l = game.Set(talk.Player, listener{waiting: true, readyAt: z.Now() + t.Cooldown})
	talk.Reply(t.Thinking, nil)

	topic := talk.Choice
	game.Go(z, func(ctx context.Context) (string, error) {
		return st.model.ask(ctx, t.Persona, topic)
	}, func(story string, err error) {
		l.waiting = false
		if err == nil {
			st.fromModel.Add(1)
			talk.Reply(story, t.Topics)
			return
		}
		if !errors.Is(err, game.ErrBusy) {
			st.failures.Add(1)
			st.log.Warn("ask the model for a story", "error", err)
		}
		tellWritten()
	})
}
