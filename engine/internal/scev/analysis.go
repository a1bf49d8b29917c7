// Package scev is scalar evolution: an expression for every integer and pointer, ranges, no-wrap facts, proofs of
// comparisons, and how often each loop runs. Its layers are packages of their own: proof, evolution and count. This one
// holds the schedule, which says in what order they publish, and the queries.
//
// An answer depends only on the function, the options and the question. All facts are published by one fixed schedule
// (schedule.go), which takes the function's blocks and outermost nests in order, and publishes about each only while it is
// at it. A query runs the schedule as far as it needs and publishes nothing, and an edit takes the schedule back to the
// first nest that it touched (revise.go).
//
// Three kinds of statement are kept apart, because nsw means "poison if it wraps" and not "does not wrap":
//
//   - About a value: v is poison or equals Of(v). This may use v's own flags, and says nothing about the expression.
//   - About a recurrence: it does not wrap in any iteration that runs (proof/nowrap.go).
//   - About a point: a comparison holds wherever a branch or an assume dominates (proof/facts.go).
//
// All of them speak of executions without undefined behaviour, and of expressions whose leaves are not poison.
package scev

import (
	"context"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/count"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

// Options are the what-if questions of an analysis.
type Options struct {
	// Assume returns i1 conditions that are taken to hold throughout the function. Those with recurrences are ignored.
	Assume func(x *expr.Arena) []expr.Expr
	// Program, if set, tells of the other functions, as far as Trust allows.
	Program *memory.Program
	Trust   memory.Trust
	// ForPass leaves out what no built-in pass uses: bounds by ranking, counts that suppose that a store misses, and
	// the expressions of values that have nothing to do with a recurrence. The analysis must be made complete at once.
	ForPass bool
	// PlainExits also leaves out reasoning by cases and second attempts, which serve only the exits that do not compare a
	// counter directly.
	PlainExits bool
}

// Analysis is the scalar evolution of one verified function. It is not safe for concurrent use. After an edit it must be
// revised before it is asked anything, unless it is complete.
type Analysis struct {
	X *expr.Arena
	F *ir.Func
	G *flow.Graph
	B *behaviour.Loops
	M *memory.Function

	options Options
	assumed []expr.Expr
	strict  *Analysis // the same under memory.Strict, made on first need

	facts     proof.Publisher
	values    evolution.Builder
	solutions []count.Solution // by flow.Loop
	blocks    []blockState     // by index in the graph's order
	done      int              // the blocks before this index have been analysed
	state     ir.Checkpoint    // of the function, as it is being analysed
	retired   int              // about how many expressions edits have put out of use
	revisions []int32          // for each revision, the index from which it took the schedule back
	resweeps  bool             // a nest is being swept again, so its counts may come out simpler
	complete  bool
}

type blockState struct {
	needed      bool       // it dominates an exit or a backedge of its nest
	leadsIn     bool       // it dominates a loop that it is not in; set only for a pass
	mark        proof.Mark // where a step of the schedule begins: what had been published before
	expressions int32      // and how many of these there were
}

// New returns the analysis of f, whose control flow is g. It works as it is asked.
func New(f *ir.Func, g *flow.Graph, options Options) *Analysis {
	var view *memory.View
	if options.Program != nil {
		view = options.Program.View(options.Trust)
	}
	facts := proof.New(f, g, view)
	a := &Analysis{
		X: facts.X, F: f, G: g, B: facts.B, M: facts.M, options: options, facts: facts, values: evolution.New(facts),
		solutions: make([]count.Solution, g.NumLoops()+1), blocks: make([]blockState, len(g.Order())), state: f.Checkpoint(),
	}
	for l := flow.Loop(1); options.ForPass && int(l) <= g.NumLoops(); l++ {
		for b := g.Idom(g.Header(l)); b != 0 && !a.blocks[g.Index(b)].leadsIn; b = g.Idom(b) {
			a.blocks[g.Index(b)].leadsIn = true
		}
	}
	if options.PlainExits {
		a.values.SkipCases()
	}
	a.assumed = a.values.Passed()
	if options.Assume != nil {
		a.values.Assume(options.Assume(a.X))
	}
	return a
}

// Analyze is New, and counts all loops at once. It fails only if ctx is cancelled.
func Analyze(ctx context.Context, f *ir.Func, g *flow.Graph, options Options) (*Analysis, error) {
	a := New(f, g, options)
	if nests := g.Children(flow.NoLoop); len(nests) > 0 {
		if err := a.runThrough(ctx, g.Index(g.Header(nests[len(nests)-1]))); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// Complete runs the whole schedule and fixes the analysis: it is never revised, and stays usable while instructions are
// added and uses replaced by equal values. New values are opaque to it. A pass calls Complete before its first edit.
func (a *Analysis) Complete() {
	if !a.complete {
		_ = a.runThrough(context.Background(), len(a.blocks)) // only cancelling can fail
		if !a.options.ForPass {
			a.values.MapAll()
		}
		a.complete = true
		a.values.Freeze()
	}
}

// IsComplete reports whether Complete has been called.
func (a *Analysis) IsComplete() bool { return a.complete }

// State returns the state of the function that a describes.
func (a *Analysis) State() ir.Checkpoint { return a.state }
