// Package proof holds what is known about expressions, and proves more from it: guards, ranges, no-wrap flags and
// comparisons. It is told facts through a Publisher, and does not know how a value is mapped or a count is found.
//
// What a question remembers is a pure function of the published facts, and each proof gets its own fuel, so no answer
// depends on an earlier question.
package proof

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// Limits. None depends on time, memory or earlier questions, and reaching one costs only precision.
const (
	MaxBits     = 1024 // widest integer that is reasoned about
	MaxSize     = 400  // tree size of a value's expression; a larger one leaves the value opaque
	nearFacts   = 32   // facts about one expression that are examined, counting back from the point
	nearUsed    = 8    // of which this many are used
	firstFacts  = 4    // and counting from the function's entry
	guardedSize = 64   // tree size up to which guards are applied to the parts of an expression
	guardDepth  = 2    // guards chained to bound a range
	proofDepth  = 6    // inequalities combined in one proof
	proofFuel   = 160  // steps in one proof
	caseFuel    = 32   // and in one from premises
)

// A Base is the knowledge base of one function. It is not safe for concurrent use.
type Base struct {
	X *expr.Arena
	F *ir.Func
	G *flow.Graph
	B *behaviour.Loops
	M *memory.Function

	loops  []loopFacts // by flow.Loop
	nodes  []nodeInfo  // by expr.Expr, grown on demand
	facts  []fact
	about  [][]factID // by nodeInfo.about
	filed  []uint32   // the lists of about, in the order in which they were added to
	ranges []apint.Range
	recent []recentRange

	supposed     []factID // the premises of the proof under way, which end the facts
	suppositions uint32

	clock   uint32 // advances whenever something remembered may have become imprecise
	version uint32 // advances with everything that is published
}

// A Limit is the most backedges that any run of a loop takes, if Bounded.
type Limit struct {
	Max         expr.Expr
	ConstantMax apint.Int
	Bounded     bool
}

type loopFacts struct {
	Limit
	changed  uint32 // the clock when something was last published about it
	unfolded bool   // an extension of one of its recurrences did not fold
}

// New returns an empty knowledge base for f, whose control flow is g.
func New(f *ir.Func, g *flow.Graph, view *memory.View) Publisher {
	return Publisher{&Base{
		X: expr.NewArena(f, g), F: f, G: g, B: behaviour.New(f, g), M: memory.New(f, g, view),
		loops: make([]loopFacts, g.NumLoops()+1), clock: 1,
	}}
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

// node returns e's entry, which is valid only until the next call.
func (kb *Base) node(e expr.Expr) *nodeInfo {
	if int(e) >= len(kb.nodes) {
		kb.growNodes()
	}
	return &kb.nodes[e]
}

func (kb *Base) growNodes() {
	grown := make([]nodeInfo, kb.X.Cap())
	copy(grown, kb.nodes)
	kb.nodes = grown
}

// upToDate reports whether something found for e at a time has seen all that was since published about e's loop.
func (kb *Base) upToDate(e expr.Expr, time uint32) bool {
	l := flow.NoLoop
	if latest := kb.X.Latest(e); latest >= 0 && latest < len(kb.G.Order()) {
		l = kb.G.LoopOf(kb.G.Order()[latest])
	}
	return time > kb.loops[l].changed
}

// Width returns the width in which v is computed, or 0 if it is neither an integer nor a pointer.
func (kb *Base) Width(v ir.Value) int {
	switch t := kb.F.Type(v); {
	case t.IsInt():
		return t.Bits()
	case t.IsPointer():
		return kb.F.Module.Layout.IndexBits(t)
	}
	return 0
}
