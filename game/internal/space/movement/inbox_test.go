package movement

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
)

const stepLength = WalkSpeed / TickRate

// rawPayload is a payload of one input, made of the low five bytes of bits.
func rawPayload(number uint32, bits uint64) []byte {
	payload := binary.LittleEndian.AppendUint32(make([]byte, headerSize-4), number)
	return binary.LittleEndian.AppendUint64(payload, bits)[:headerSize+inputSize]
}

// A pair is a client that predicts, and the server's side of it.
type pair struct {
	outbox            Outbox
	inbox             Inbox
	predicted, served Body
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

func (p *pair) tick() Receipt { return p.inbox.Advance(&p.served, plain()) }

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
	if receipt := p.tick(); len(payload) != headerSize+2*inputSize || receipt.Ack != ack {
		t.Errorf("%d bytes gave %+v", len(payload), receipt)
	}
}

func TestPayloadsOfTheWrongLengthAreRefused(t *testing.T) {
	for _, size := range []int{0, headerSize - 1, headerSize + 1, headerSize + (MaxRedundant+1)*inputSize} {
		if err := new(Inbox).Receive(make([]byte, size)); err == nil {
			t.Errorf("took %d bytes", size)
		}
	}
}

func FuzzInbox(f *testing.F) {
	f.Add(rawPayload(1, 0x7f7f), rawPayload(math.MaxUint32, math.MaxUint64))
	f.Add(make([]byte, headerSize+MaxRedundant*inputSize), []byte{})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		p := newPair(t)
		start := p.served
		const ticks = 4
		for range ticks {
			_, _ = p.inbox.Receive(first), p.inbox.Receive(second)
			p.tick()
		}
		if went := apart(start, p.served); !(went <= (ticks+Allowance)*SprintSpeed/TickRate) {
			t.Errorf("went %v m", went)
		}
	})
}
