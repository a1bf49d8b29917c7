// Package equiv decides whether one function may replace another: where the original is defined the replacement is too,
// and gives the same or less poisonous results, the same memory, and the same calls and volatile accesses in order.
//
// It goes from the cheap to the costly. First both run on generated scenarios, whose memory takes shape as the original
// reads it. Then package smt tries a proof by induction. If that fails, the solver looks for a difference within a few
// iterations, and for inputs that reach the changed blocks which no run has. Whatever the solver suggests is only a
// scenario to run: a refutation is always a difference that the interpreter has seen.
package equiv

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// Verdict says what became of a pair of functions.
type Verdict uint8

// The verdicts.
const (
	Unchecked Verdict = iota
	Unchanged
	Tested // no difference, in runs that reached every changed block
	Proved
	Refuted
)

// String returns the verdict as a lower-case word.
func (v Verdict) String() string {
	return [...]string{"unchecked", "unchanged", "tested", "proved", "refuted"}[v]
}

// Options configure a check. The zero value only tests.
type Options struct {
	// Solve runs an SMT-LIB script until the deadline of ctx at most, and returns what the solver has printed by then.
	Solve       func(ctx context.Context, script string) (string, error)
	Interpreter interp.Options // Steps bounds an ordinary run
	Inputs      [][]apint.Int  // run first
	Scenarios   int            // how many to generate
	Seed        uint64
	Impatient   bool // a replacement that runs far longer than the original counts as not ending
}

// A Report is all that a check found.
type Report struct {
	interp.Comparison
	OnInputs interp.Comparison // as it stood after Options.Inputs
	Verdict  Verdict
	Why      string // what is missing for a better verdict
	Bound    int    // the solver found no difference within so many iterations of each loop; 0 if that is not known

	Changed []Block        // of the two functions
	Reached map[Block]bool // by runs that agree, also in callees

	Scenario *interp.Scenario // that refutes
	Internal bool             // it sets a variable that only this module can name, or the difference lies in one
	Machine  *interp.Machine  // that knows its addresses
}

// Modules are the two modules whose functions are compared. They must be verified.
type Modules struct {
	Before, After *ir.Module
	outlines      [2]*irtext.Outline
	fixed         func(*ir.Global) bool
}

// NewModules prepares two modules. The result belongs to one goroutine.
func NewModules(before, after *ir.Module) *Modules {
	return &Modules{Before: before, After: after, fixed: fixedGlobals(before)}
}

// Clone returns a copy for another goroutine.
func (m *Modules) Clone() *Modules {
	c := NewModules(m.Before.Clone(), m.After.Clone())
	c.outlines = m.outline()
	return c
}

func (m *Modules) outline() [2]*irtext.Outline {
	if m.outlines[0] == nil {
		m.outlines[0] = irtext.NewOutline(m.Before.Text)
		if m.outlines[1] = m.outlines[0]; m.After.Text != m.Before.Text {
			m.outlines[1] = irtext.NewOutline(m.After.Text)
		}
	}
	return m.outlines
}

// Same reports whether two functions have the same text, and so has all that it refers to, other functions' bodies apart.
func (m *Modules) Same(before, after *ir.Func) bool {
	if m.Before.Text == m.After.Text && before.Global.Name == after.Global.Name {
		return !before.Edited() && !after.Edited() || irtext.Function(before) == irtext.Function(after)
	}
	return m.Before.Layout.Text == m.After.Layout.Text && m.resolve(0, irtext.Function(before)) == m.resolve(1, irtext.Function(after))
}

func (m *Modules) resolve(side int, text string) string {
	return m.outline()[side].Resolve(text, map[string]int{})
}

// ChangedVariables returns the variables and aliases that other modules can name, and that are defined otherwise after.
func (m *Modules) ChangedVariables() (changed []*ir.Global) {
	for _, g := range m.Before.Globals {
		ref := string(g.AppendRef(nil))
		if g.Kind != ir.Function && g.Defined && !g.Internal && m.Before.Text != m.After.Text && m.resolve(0, ref) != m.resolve(1, ref) {
			changed = append(changed, g)
		}
	}
	return changed
}

type checker struct {
	Options
	*Modules
	ctx           context.Context
	replays       context.Context // outlasts the time limit, so that a difference that was found is also explained
	interpreter   interp.Options
	before, after *ir.Func
	pair          *interp.Pair
	sampler       *sampler
	report        Report
	waits         int
	doubt         string // a difference that is no refutation, and stands in the way of calling the pair tested
}

// Check compares two functions of the same type, and stops soon after the deadline of ctx.
func (m *Modules) Check(ctx context.Context, before, after *ir.Func, opts Options) (*Report, error) {
	c := m.newChecker(ctx, before, after, opts)
	c.report.Changed = m.ChangedBlocks(before, after)
	c.test()
	var err error
	if c.report.Why = "no solver was run"; c.Solve != nil && !c.done() {
		if err = c.prove(); err == nil {
			err = c.search()
		}
	}
	c.testLongRuns()
	c.conclude()
	return &c.report, err
}

func (m *Modules) newChecker(ctx context.Context, before, after *ir.Func, opts Options) *checker {
	c := &checker{Options: opts, Modules: m, ctx: ctx, replays: context.WithoutCancel(ctx), interpreter: opts.Interpreter, before: before, after: after}
	c.pair = interp.NewPair(ctx, before, after, c.interpreter)
	rng := rand.New(rand.NewPCG(opts.Seed, 0))
	c.sampler = &sampler{f: before, rng: rng, numbers: interp.NewSampler(before, rng), fixed: m.fixed}
	c.sampler.shared, _ = c.pair.Original.BufferOf(before, 0)
	c.report.Reached, c.report.Machine = map[Block]bool{}, c.pair.Original
	return c
}

// InOrder returns the blocks that were reached, in the order of the text.
func (r *Report) InOrder(modules ...*ir.Module) (reached []Block) {
	for _, m := range slices.Compact(modules) {
		for _, f := range m.Funcs {
			if r.Reached[Block{f, f.Entry()}] {
				for b := range f.Blocks() {
					reached = append(reached, Block{f, b})
				}
			}
		}
	}
	return slices.DeleteFunc(reached, func(b Block) bool { return !r.Reached[b] })
}

// Unreached returns the changed blocks that no run has reached.
func (r *Report) Unreached() []Block {
	return slices.DeleteFunc(slices.Clone(r.Changed), func(b Block) bool { return r.Reached[b] })
}

func (c *checker) conclude() {
	r := &c.report
	obstacle := c.doubt
	switch unreached := r.Unreached(); {
	case r.Verdict != Unchecked:
		r.Why = ""
		return
	case obstacle != "":
	case r.Same == 0 && r.Skip != nil:
		obstacle = "no run said anything; the first was " + r.Skip.String()
	case r.Same == 0:
		obstacle = "nothing was run"
	case len(unreached) > 0:
		b := unreached[0]
		side := map[bool]string{true: "before", false: "after"}[b.Func == c.before]
		obstacle = fmt.Sprintf("no run reached %d of the %d changed blocks, such as %s %s", len(unreached), len(r.Changed), b.Func.BlockRef(b.Block), side)
	default:
		r.Verdict = Tested
		return
	}
	if c.ctx.Err() != nil {
		obstacle += "; the time limit was reached"
	}
	r.Why = obstacle
}
