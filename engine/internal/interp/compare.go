package interp

import (
	"context"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// slowdown is how many times more steps than its original a function may take before it counts as not ending.
const slowdown = 50

// A Pair runs a function and its replacement side by side.
type Pair struct {
	Before, After         *ir.Func
	Original, Replacement *Machine
	Grace                 int // the replacement may take at least so many steps, however few the original takes
}

// NewPair returns a pair whose machines observe, and have their globals at the same addresses.
func NewPair(ctx context.Context, before, after *ir.Func, opts Options) *Pair {
	opts.Observe = true
	original := New(ctx, before.Module, opts)
	opts.Like = before.Module
	return &Pair{Before: before, After: after, Original: original, Replacement: New(ctx, after.Module, opts)}
}

// SetSteps changes the most instructions in one run of the original.
func (p *Pair) SetSteps(steps int) { p.Original.opts.Steps = steps }

// A Trial is what came of one scenario.
type Trial struct {
	Before, After *Result // After is nil if Before says nothing
	Skip          *Result // set if the trial says nothing
	Difference    Difference
}

// Try looks for something that the replacement does and the original may not: another result, ending, output, call out
// of the module, volatile access, or memory at such a call or at the end. Poison in the original allows any value, and
// undefined behaviour allows anything.
func (p *Pair) Try(s *Scenario) Trial {
	t := Trial{Before: p.Original.Play(p.Before, s)}
	if !t.Before.Status.Defined() {
		t.Skip = t.Before
		return t
	}
	p.Replacement.opts.Steps = max(slowdown*(t.Before.Steps+1000), p.Grace)
	t.After = p.Replacement.Play(p.After, s)
	switch d := t.Before.differsFrom(t.After); {
	case t.After.Status == Unsupported || p.Original.ctx.Err() != nil:
		t.Skip = t.After
	case d.IsZero():
	case p.isOpen(s, t.After, d):
		t.Skip = &Result{Status: Unsupported, Why: "an outcome that depends on undef, frozen poison or the address of an allocation"}
	default:
		t.Difference = d
	}
	return t
}

// isOpen reports whether a difference is seen to go away, or to become another, when the values that the IR leaves open
// are chosen otherwise. Poison and undefined behaviour in the replacement match none of the original's choices.
func (p *Pair) isOpen(s *Scenario, got *Result, d Difference) bool {
	worse := got.Status == Undefined || d.After == "poison" || d.After == "returned poison"
	persists := func(other Difference) bool {
		return !other.IsZero() && other.Where == d.Where && (other.Before == d.Before || worse && other.After == d.After)
	}
	refilled := func(m *Machine, f *ir.Func, filler byte) *Result {
		opts := m.opts
		opts.Filler, opts.Watch = filler^defaultFiller, nil
		return New(m.ctx, m.module, opts).Play(f, s)
	}
	for _, filler := range []byte{0x00, 0xff, 0x01, 0x02, 0x7f, 0x80, 0xa4, 0xfe} {
		want := refilled(p.Original, p.Before, filler)
		if !want.Status.Defined() || !persists(want.differsFrom(got)) && !persists(want.differsFrom(refilled(p.Replacement, p.After, filler))) {
			return true
		}
	}
	return false
}

// A Comparison says whether one function may replace another, on the inputs that were tried.
type Comparison struct {
	Same       int     // inputs on which the original is defined and the replacement agrees
	Skipped    int     // inputs that say nothing, as the original is undefined or did not finish
	Skip       *Result // the first of those
	Steps      [2]int  // instructions that each executed, over the Same inputs
	Difference string  // "" if none was found
	Args       []apint.Int
}

// Add counts a trial.
func (c *Comparison) Add(t Trial, s *Scenario) {
	switch {
	case t.Skip != nil:
		if c.Skipped++; c.Skip == nil {
			c.Skip = t.Skip
		}
	case t.Difference.IsZero():
		c.Same++
		c.Steps[0], c.Steps[1] = c.Steps[0]+t.Before.Steps, c.Steps[1]+t.After.Steps
	default:
		c.Difference, c.Args = t.Difference.String(), make([]apint.Int, len(s.Args))
		for i, arg := range s.Args {
			c.Args[i] = arg.Bits
		}
	}
}

// Compare tries each list of arguments until one shows a difference.
func Compare(ctx context.Context, before, after *ir.Func, inputs [][]apint.Int, opts Options) Comparison {
	var c Comparison
	p := NewPair(ctx, before, after, opts)
	for _, args := range inputs {
		s := Given(args)
		if c.Add(p.Try(s), s); c.Difference != "" {
			break
		}
	}
	return c
}
