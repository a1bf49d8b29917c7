// Package scev is scalar evolution: an expression for every integer and pointer, ranges, no-wrap facts, proofs of
// comparisons, and how often each loop runs. Its layers are packages of their own: proof, evolution and count. This one
// holds the schedule, which says in what order they publish, and the queries.
//
// An answer depends only on the function, the options and the question. All facts are published by one fixed schedule
// (schedule.go), which runs in two parts: Analyze counts the loops, and Complete maps the remaining values. Every query
// that could tell the difference calls Complete first, and queries publish nothing. What they remember is a pure function
// of the published facts, and each proof gets its own fuel.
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
	"scevscript/engine/internal/scev/count"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

// Options are the what-if questions of an analysis.
type Options struct {
	// Assume returns i1 conditions that are taken to hold throughout the function. Those with recurrences are ignored.
	Assume func(x *expr.Arena) []expr.Expr
}

// Analysis is the scalar evolution of one verified function. It is not safe for concurrent use. After Complete it stays
// usable while instructions are added and uses replaced by equal values; new values are opaque to it.
type Analysis struct {
	X *expr.Arena
	F *ir.Func
	G *flow.Graph
	B *behaviour.Loops

	facts     proof.Publisher
	values    evolution.Builder
	solutions []count.Solution // by flow.Loop
	needed    []bool           // by index in the graph's order: the block dominates an exit or a backedge
	complete  bool
}

// Analyze counts the loops of f, whose control flow is g. It fails only if ctx is cancelled.
func Analyze(ctx context.Context, f *ir.Func, g *flow.Graph, options Options) (*Analysis, error) {
	facts := proof.New(f, g)
	a := &Analysis{
		X: facts.X, F: f, G: g, B: facts.B, facts: facts, values: evolution.New(facts),
		solutions: make([]count.Solution, g.NumLoops()+1), needed: make([]bool, len(g.Order())),
	}
	if options.Assume != nil {
		a.values.Assume(options.Assume(a.X))
	}
	if err := a.countAll(ctx); err != nil {
		return nil, err
	}
	return a, nil
}
