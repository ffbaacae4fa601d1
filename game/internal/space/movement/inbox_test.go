package movement

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/game/internal/space/geom"
)

var stepLength = Default.WalkSpeed / TickRate

// rawPayload is a payload of one input, made of the low five bytes of bits.
func rawPayload(number uint32, bits uint64) []byte {
	p := payload{newest: number, count: 1}
	p.inputs[0] = Input{X: int8(bits), Z: int8(bits >> 8), Yaw: uint16(bits >> 16), Buttons: Buttons(bits >> 32)}
	return p.append(nil)
}

// A pair is a client that predicts, and the server's side of it.
type pair struct {
	outbox            Outbox
	inbox             Inbox
	predicted, served Body
	acted             []uint32
}

func newPair(t *testing.T) *pair {
	start := stand(t, [2]float64{20, 20}, plain())
	return &pair{predicted: start, served: start}
}

func (p *pair) step(in Input) []byte {
	p.predicted = plain().Move(p.predicted, in)
	p.outbox.Push(in)
	return p.outbox.Append(nil, Ack{})
}

func (p *pair) deliver(t *testing.T, payloads ...[]byte) {
	t.Helper()
	for _, payload := range payloads {
		if err := p.inbox.Receive(payload); err != nil {
			t.Fatal(err)
		}
	}
}

func (p *pair) tick() Receipt {
	steps, receipt := p.inbox.Take(nil)
	for _, due := range steps {
		if due.Action != nil {
			p.acted = append(p.acted, due.Action.ID)
		}
		p.served = plain().Move(p.served, due.Input)
	}
	if receipt.Idle {
		p.served = plain().Move(p.served, Input{Yaw: PackYaw(p.served.Yaw)})
	}
	return receipt
}

func (p *pair) checkAgreement(t *testing.T) {
	t.Helper()
	for range maxBacklog {
		p.tick()
	}
	if p.served != p.predicted {
		t.Errorf("the server has %+v, and the client predicted %+v", p.served, p.predicted)
	}
}

func TestCase12FloodGainsOnlyTheAllowance(t *testing.T) {
	for name, silence := range map[string]int{"steady": 0, "after saving up": 100} {
		p := newPair(t)
		start := p.served
		for range silence {
			p.tick()
		}
		const ticks = 400
		for range ticks {
			for range 20 {
				p.deliver(t, p.step(Input{X: 100, Z: 100}))
			}
			p.tick()
		}
		if gain := apart(start, p.served) - ticks*stepLength; gain < 0 || gain > Allowance*stepLength {
			t.Errorf("%s: gained %v m", name, gain)
		}
	}
}

func TestCase12StallsCostAnHonestClientNothing(t *testing.T) {
	p := newPair(t)
	var held [][]byte
	for tick := range 400 {
		held = append(held, p.step(Toward(math.Cos(float64(tick)/9), 1)))
		if tick%10 >= 6 { // nothing gets through for 300 ms of every 500
			p.deliver(t, held...)
			held = nil
		}
		p.outbox.Confirm(p.tick().Applied)
	}
	p.checkAgreement(t)
}

func TestLossDuplicationAndReorderingCostNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	p := newPair(t)
	p.outbox.newest = math.MaxUint32 - 500 // the numbers wrap on the way
	due := map[int][][]byte{}
	for tick := range 1000 {
		payload := p.step(Input{X: int8(random.Int()), Z: int8(random.Int()), Yaw: uint16(tick), Buttons: Buttons(random.Int())})
		for range 2 {
			if random.Float64() > 0.4 {
				at := tick + random.IntN(3)
				due[at] = append(due[at], payload)
			}
		}
		p.deliver(t, due[tick]...)
		p.tick()
	}
	p.deliver(t, p.outbox.Append(nil, Ack{}))
	p.tick()
	p.checkAgreement(t)
}

func TestFastClockBuildsNoLag(t *testing.T) {
	p := newPair(t)
	for tick := range 1000 {
		p.deliver(t, p.step(Input{}))
		if tick%10 == 0 {
			p.deliver(t, p.step(Input{}))
		}
		if lag := p.outbox.newest - p.tick().Applied; lag > maxBacklog {
			t.Fatalf("%d inputs behind at tick %d", lag, tick)
		}
	}
}

func TestSilenceIsNoWayToHover(t *testing.T) {
	p := newPair(t)
	p.deliver(t, p.step(Input{Buttons: Jump, Yaw: 1234}))
	if receipt := p.tick(); !receipt.Heard || !p.served.Airborne {
		t.Fatalf("after a jump: %+v, %+v", receipt, p.served)
	}
	for range Allowance + TickRate {
		if p.tick().Heard {
			t.Fatal("heard a silent client")
		}
	}
	if p.served.Airborne || PackYaw(p.served.Yaw) != 1234 {
		t.Errorf("ended as %+v", p.served)
	}
}

func TestPayloadCarriesTheAckAndOnlyUnconfirmedInputs(t *testing.T) {
	p := newPair(t)
	for range 3 * MaxRedundant {
		p.step(Input{})
	}
	p.outbox.Confirm(3*MaxRedundant - 2)
	ack := Ack{Epoch: 3, Tick: 70000, Earlier: 0xf0f0f0f0}
	payload := p.outbox.Append(nil, ack)
	p.deliver(t, payload, rawPayload(1, 0)) // the second was overtaken
	if receipt := p.tick(); len(payload) != 14+2 || receipt.Ack != ack {
		t.Errorf("%d bytes gave %+v", len(payload), receipt)
	}
}

func TestHoldingInputsBackBarelySlowsTime(t *testing.T) {
	for _, every := range []int{2, 4, 6, 10} {
		p, steps := newPair(t), 0
		const ticks = 1000
		for tick := range ticks {
			if tick%every == 0 {
				p.deliver(t, p.step(Input{}))
			}
			due, receipt := p.inbox.Take(nil)
			if steps += len(due); receipt.Idle {
				steps++
			}
		}
		if steps < ticks*4/5 || steps > ticks {
			t.Errorf("an input in every %d ticks made %d steps of %d ticks", every, steps, ticks)
		}
	}
}

func TestActionsComeOnceAndInOrderThoughInputsAreLost(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	p := newPair(t)
	p.outbox.newest = math.MaxUint32 - 500
	p.deliver(t, p.step(Input{}))
	var sent []uint32
	due := map[int][][]byte{}
	for tick := range 2000 {
		for range random.IntN(5) / 2 {
			if id, ok := p.outbox.Act(Action{Name: "swing"}); ok {
				sent = append(sent, id)
			}
		}
		payload := p.step(Input{})
		for range 2 {
			if random.Float64() > 0.4 && tick%100 > 15 { // more in a row than a payload has inputs
				at := tick + random.IntN(3)
				due[at] = append(due[at], payload)
			}
		}
		p.deliver(t, due[tick]...)
		p.outbox.Confirm(p.tick().Applied)
	}
	for range queueSize {
		p.deliver(t, p.step(Input{}))
		p.tick()
	}
	if len(sent) < 500 || !slices.Equal(p.acted, sent) {
		t.Errorf("of %d actions, %d were taken, or not in order", len(sent), len(p.acted))
	}
}

// fullPayload has every part, at its greatest size.
func fullPayload() payload {
	p := payload{ack: Ack{1, 2, 3}, newest: 99, prediction: Predicted, checksum: 7, count: MaxRedundant}
	for i := range int8(MaxRedundant) {
		p.inputs[i] = Input{X: i + 1, Y: -i - 1, Z: 9, Yaw: uint16(i) + 1, Buttons: allButtons, Moves: [MaxMoves]int8{1, 2, 3, 4, 5, 6, 7, -i - 1}}
	}
	for id := range uint32(MaxPendingActions) {
		p.actions = append(p.actions, &Action{
			ID: 90 + id, Name: strings.Repeat("n", MaxActionName), Aim: geom.Vec{X: 1, Y: -2, Z: 0.5}, Target: 8, Data: make([]byte, MaxActionData),
			View: View{Epoch: 1, Tick: 2, Near: 2.5, Far: 5.25, Drawn: slices.Repeat([]Drawn{{Entity: 4, From: 6, To: 2, Weight: 1}}, MaxDrawn)},
		})
	}
	return p
}

func TestCase06TheLargestPayloadIsReadBackAndFitsADatagram(t *testing.T) {
	var got payload
	want := fullPayload()
	if data := want.append(nil); got.parse(data) != nil || !reflect.DeepEqual(got, want) || len(data) > 1000 {
		t.Errorf("%d bytes gave %+v", len(data), got)
	}
}

func TestCase13BadPayloadsAreRefusedWhole(t *testing.T) {
	for name, spoil := range map[string]func(*payload){
		"an aim of NaN":      func(p *payload) { p.actions[3].Aim.Y = math.NaN() },
		"an infinite aim":    func(p *payload) { p.actions[3].Aim.X = math.Inf(1) },
		"an aim of 1e38":     func(p *payload) { p.actions[3].Aim.Z = 1e38 },
		"a long name":        func(p *payload) { p.actions[0].Name += "n" },
		"an action twice":    func(p *payload) { p.actions[1] = p.actions[0] },
		"an action too soon": func(p *payload) { p.actions[3].ID = p.newest + 1 },
		"too many actions":   func(p *payload) { p.actions = append(p.actions, &Action{ID: 99}) },
	} {
		var inbox Inbox
		p := fullPayload()
		spoil(&p)
		if err := inbox.Receive(p.append(nil)); err == nil || inbox.waiting > 0 {
			t.Errorf("took %s", name)
		}
	}
	whole := rawPayload(1, math.MaxUint32)
	for size := range whole {
		if err := new(Inbox).Receive(whole[:size]); err == nil {
			t.Errorf("took %d bytes of %d", size, len(whole))
		}
	}
}

func FuzzInbox(f *testing.F) {
	f.Add(rawPayload(1, 0x7f7f), rawPayload(math.MaxUint32, math.MaxUint64))
	f.Add(new(fullPayload()).append(nil), []byte{})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		p := newPair(t)
		start := p.served
		const ticks = 4
		for range ticks {
			_, _ = p.inbox.Receive(first), p.inbox.Receive(second)
			p.tick()
		}
		if went := apart(start, p.served); !(went <= (ticks+Allowance)*Default.SprintSpeed/TickRate) {
			t.Errorf("went %v m", went)
		}
	})
}

// BenchmarkInput is all that the server does for one input on an island, short of
// telling others.
func BenchmarkInput(b *testing.B) {
	var inbox Inbox
	var due []Due
	var ground Ground = island()
	s := State{Body: stand(b, [2]float64{256, 256}, island()), Profile: &Default}
	p := payload{prediction: Predicted, count: 2}
	p.inputs[0], p.inputs[1] = Toward(1, 2), Toward(1, 2)
	data := p.append(nil)
	b.ReportAllocs()
	for i := uint32(0); b.Loop(); i++ {
		le.PutUint32(data[9:], i)
		data[17], data[18] = byte(i>>3), byte(i>>3+64)
		_ = inbox.Receive(data)
		due, _ = inbox.Take(due[:0])
		s.Advance(due[0].Input, ground)
		s.Checksum()
	}
}
