package lua

import (
	"context"
	"errors"
	"fmt"
	"time"

	glua "github.com/yuin/gopher-lua"
)

// These are stated in docs/limits.md.
const (
	// callSteps is the budget of one call into a script, and tickSteps that of
	// all calls in one tick of one zone. A step is one instruction, one move of
	// the pattern matcher, bytesPerStep of new string, or timePerStep.
	callSteps    = 500_000
	tickSteps    = 1_000_000
	bytesPerStep = 32
	timePerStep  = 50 * time.Nanosecond

	maxString     = 1 << 20
	maxCallDepth  = 200
	maxStackSlots = 1 << 16
	// maxArrayLength is where a table's array part ends. The interpreter fills
	// the gap below an index, so by default t[6e7] = 1 would take a gigabyte.
	maxArrayLength = 1 << 16
	maxListLength  = maxArrayLength - 1
)

const (
	// clockInterval is how many steps pass between looks at the clock.
	clockInterval = 16
	// maxPause is the most time charged for one clockInterval. On a busy machine
	// the whole process stalls, and that must not fail an innocent script: it
	// takes ten stalls in one call to spend its budget.
	maxPause = callSteps * timePerStep / 10
)

func init() { glua.MaxArrayIndex = maxArrayLength } // the interpreter has no setting for one state

var (
	errBudget   = errors.New("the script ran for too long, and was stopped")
	errListFull = fmt.Errorf("a list has at most %d items", maxListLength)
)

// exhausted is a closed channel.
var exhausted = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// A budget stops a script that runs too long. It is the interpreter's context,
// whose Done is polled before every instruction: that counts steps with no timer
// or goroutine. Once spent it stays spent, so pcall cannot catch its way out.
type budget struct {
	context.Context
	left int

	// When the clock was last read, and what was left then.
	checkedAt   time.Time
	checkedLeft int
}

func (b *budget) reset(steps int) {
	b.left, b.checkedLeft, b.checkedAt = steps, steps, time.Now()
}

// spend reports whether the budget covered these steps.
func (b *budget) spend(steps int) bool {
	b.left -= steps
	if b.checkedLeft-b.left >= clockInterval {
		// Some single steps are slow, such as comparing two long strings.
		now := time.Now()
		b.left = min(b.left, b.checkedLeft-int(min(now.Sub(b.checkedAt), maxPause)/timePerStep))
		b.checkedAt, b.checkedLeft = now, b.left
	}
	return b.left >= 0
}

func (b *budget) Done() <-chan struct{} {
	if b.spend(1) {
		return nil
	}
	return exhausted
}

func (b *budget) Err() error {
	if b.left < 0 {
		return errBudget
	}
	return nil
}

// charge spends steps on work done in Go, or stops the script.
func charge(state *glua.LState, steps int) {
	if !state.Context().(*budget).spend(steps) {
		state.RaiseError("%v", errBudget)
	}
}

// chargeString pays for a string of this size before it is made.
func chargeString(state *glua.LState, size int) {
	checkStringSize(state, size)
	charge(state, size/bytesPerStep)
}

func checkStringSize(state *glua.LState, size int) {
	if size > maxString {
		state.RaiseError("the string would be longer than %d bytes", maxString)
	}
}
