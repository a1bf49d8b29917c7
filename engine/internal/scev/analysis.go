// Package scev is scalar evolution: an expression for every integer and pointer, ranges, no-wrap facts, proofs of
// comparisons, and how often each loop runs.
//
// An answer depends only on the function, the options and the question. All facts are published by one fixed schedule
// (schedule.go), which runs in two parts: Analyze counts the loops, and Complete maps the remaining values. Every query
// that could tell the difference calls Complete first, and queries publish nothing. What they remember is a pure function
// of the published facts, and each proof gets its own fuel.
//
// Three kinds of statement are kept apart, because nsw means "poison if it wraps" and not "does not wrap":
//
//   - About a value: v is poison or equals Of(v). This may use v's own flags, and says nothing about the expression.
//   - About a recurrence: it does not wrap in any iteration that runs (nowrap.go).
//   - About a point: a comparison holds wherever a branch or an assume dominates (facts.go).
//
// All of them speak of executions without undefined behaviour, and of expressions whose leaves are not poison.
package scev

import (
	"context"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Limits. None depends on time, memory or earlier questions, and reaching one costs only precision.
const (
	maxBits       = 1024  // widest integer that is reasoned about
	maxSize       = 400   // tree size of a value's expression; a larger one leaves the value opaque
	maxExitSize   = 48    // the same for an exit value that feeds later code, where sizes would add up from loop to loop
	maxValueDepth = 6     // instructions followed from one value, for its flags
	maxConjuncts  = 32    // comparisons taken from one condition
	maxPhiRounds  = 8     // header phis solved one from another
	nearFacts     = 32    // facts about one expression that are examined, counting back from the point
	nearUsed      = 8     // of which this many are used
	firstFacts    = 4     // and counting from the function's entry
	guardedSize   = 64    // tree size up to which guards are applied to the parts of an expression
	guardDepth    = 2     // guards chained to bound a range
	proofDepth    = 6     // inequalities combined in one proof
	proofFuel     = 160   // steps in one proof
	maxSimulated  = 128   // iterations of a constant loop that are run
	simulatorFuel = 20000 // instructions run for that
	driftFuel     = 96    // instructions followed from a phi's next value back to the phi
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

	values []valueInfo // by ir.Value
	blocks []blockInfo // by index in the graph's order
	loops  []loopInfo  // by flow.Loop
	nodes  []nodeInfo  // by expr.Expr, grown on demand
	phis   []headerPhi
	facts  []fact
	about  [][]factID // by nodeInfo.about
	ranges []apint.Range
	recent []recentRange

	// The schedule's state.
	current  flow.Loop  // the loop being entered or left
	mapped   []ir.Value // the values mapped inside the current nest, in order
	pending  []ir.Value // the stack of the walk that maps operands first
	clock    uint32     // advances whenever something remembered may have become imprecise
	version  uint32     // advances with everything that is published
	complete bool       // Complete has begun
	frozen   bool       // and ended
}

type valueInfo struct {
	expr      expr.Expr
	phi       uint32 // 1 + its index in Analysis.phis
	used      useKind
	oversized bool // its expression outgrew maxSize
}

type blockInfo struct {
	guarded uint32 // the generation of its loop in which its guards were published
	needed  bool   // it dominates an exit or a backedge
	exit    uint32 // 1 + the index of its first edge among the exits of its own loop
}

type nodeInfo struct {
	about     uint32 // 1 + the index of the facts that mention it
	core      expr.Expr
	rangeSlot uint32 // 1 + its index in Analysis.ranges
	rangeTime uint32 // the clock when the range was found
	flagsTime uint32
	zerosTime uint32
	zeros     uint16
	flags     Flags
	published Flags
	bounded   bool // a leaf whose range and zeros were published
}

// Analyze counts the loops of f, whose control flow is g. It fails only if ctx is cancelled.
func Analyze(ctx context.Context, f *ir.Func, g *flow.Graph, options Options) (*Analysis, error) {
	a := &Analysis{
		X: expr.NewArena(f, g), F: f, G: g,
		values: make([]valueInfo, f.NumValues()),
		blocks: make([]blockInfo, len(g.Order())),
		loops:  make([]loopInfo, g.NumLoops()+1),
		clock:  1,
	}
	if options.Assume != nil {
		a.assume(options.Assume(a.X))
	}
	if err := a.countAll(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

// node returns e's entry, which is valid only until the next call.
func (a *Analysis) node(e expr.Expr) *nodeInfo {
	if int(e) >= len(a.nodes) {
		a.growNodes()
	}
	return &a.nodes[e]
}

func (a *Analysis) growNodes() {
	grown := make([]nodeInfo, a.X.Cap())
	copy(grown, a.nodes)
	a.nodes = grown
}

// upToDate reports whether something found for e at a time has seen all that was since published about e's loop.
func (a *Analysis) upToDate(e expr.Expr, time uint32) bool {
	l := flow.NoLoop
	if latest := a.X.Latest(e); latest >= 0 && latest < len(a.blocks) {
		l = a.G.LoopOf(a.G.Order()[latest])
	}
	return time > a.loops[l].changed
}

// changed notes that more is now known about l.
func (a *Analysis) changed(l flow.Loop) {
	a.loops[l].changed = a.clock
	a.clock++
	a.version++
}

// bits returns the width in which v is computed, or 0 if it is neither an integer nor a pointer.
func (a *Analysis) bits(v ir.Value) int {
	switch t := a.F.Type(v); {
	case t.IsInt():
		return t.Bits()
	case t.IsPointer():
		return a.F.Module.Layout.IndexBits(t)
	}
	return 0
}
