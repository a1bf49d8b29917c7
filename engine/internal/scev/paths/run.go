// Package paths proves linear facts about consecutive iterations of one loop, over all the paths through them. It needs
// no solver.
//
// Values become linear forms over exact integers. What is not linear becomes a choice between cases that are: which way a
// branch went, whether a sum wrapped, which operand is the minimum. A proof splits only the choices that it needs, so the
// branches that do not touch its variables cost nothing. An inner loop is one step that moves its phis one way.
//
// Poison. A value is *defined* on a path if a branch that was taken depends on it; only then are its flags and its range
// used. Any other value is read as if no instruction had flags, and one that does not change in the loop as its expression.
// That reading equals the real value unless that is poison, and it is the same in every proof, so facts about different
// iterations can be chained.
package paths

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
	"scevscript/engine/internal/scev/evolution"
)

// Limits. Reaching one costs only precision.
const (
	runFuel    = 400 // cases examined for one loop
	proofFuel  = 160 // and for one question
	maxEntries = 256 // values read on one path
	maxGuards  = 24  // branches passed on the way to one point
	maxWraps   = 4   // cases of one sum that may wrap
	maxAsides  = 10  // choices split on one path although the question does not depend on them directly
	maxCases   = 32  // inputs of one phi
)

// A Run is some consecutive iterations of a loop, numbered from 0, and what has been assumed of them.
type Run struct {
	ev   *evolution.Evolution
	loop flow.Loop
	fuel int

	sys        linear.System
	entries    []entry
	choices    []choice
	decisions  []decision
	sources    []source
	roots      []linear.Form // what every question depends on
	first      bool          // iteration 0 is the loop's first
	impossible bool
	addresses  bool // see TellAddressesApart

	invariants []Invariant
	met        []Term // the header phis that were read, in order
}

// New returns a run of l of which nothing is assumed, or nil if l holds a cycle with several entries.
func New(ev *evolution.Evolution, l flow.Loop) *Run {
	if ev.G.Irreducible(l) {
		return nil
	}
	return &Run{ev: ev, loop: l, fuel: runFuel}
}

// Ration lowers the number of cases that all proofs about the loop may examine, those so far included.
func (r *Run) Ration(fuel int) { r.fuel -= runFuel - fuel }

// A site is a value, a block or an expression in one iteration. In an inner loop it means the last time that it ran.
type site struct {
	kind      siteKind
	iteration uint8
	id        uint32
}

type siteKind uint8

const (
	nowhere siteKind = iota
	valueSite
	exprSite
	joinSite    // its decision is the predecessor
	reachedSite // it has a decision once the branches that lead to it are assumed
)

// A use says how a value is to be read.
type use struct {
	iteration uint8
	signed    bool
	defined   bool
}

func (u use) as(signed bool) use {
	u.signed = signed
	return u
}

// entry is a form that was found for a site.
type entry struct {
	site
	signed, defined bool
	form            linear.Form
}

// decision is the case that a path takes at a site: for a condition, 1 if it is true.
type decision struct {
	site
	taken   int
	defined bool
}

// source says that a variable was computed from a form.
type source struct{ result, from linear.Form }

// Suppose calls f, and then forgets what was assumed and read meanwhile. Forms must not outlive the call that made them.
func (r *Run) Suppose(f func()) {
	m, first, impossible := r.sys.Mark(), r.first, r.impossible
	entries, choices, decisions, sources, roots := len(r.entries), len(r.choices), len(r.decisions), len(r.sources), len(r.roots)
	f()
	r.sys.Undo(m)
	r.entries, r.choices, r.decisions = r.entries[:entries], r.choices[:choices], r.decisions[:decisions]
	r.sources, r.roots, r.first, r.impossible = r.sources[:sources], r.roots[:roots], first, impossible
}

// Enters assumes that iteration 0 is the first. It comes before anything else is assumed or read.
func (r *Run) Enters() {
	r.first = true
	r.assumeEntry()
}

// GoesRound assumes that the first n iterations each take a backedge.
func (r *Run) GoesRound(n int) {
	for i := range n {
		r.reach(r.ev.B.Tail(r.loop), uint8(i))
		if latch := r.ev.G.Latch(r.loop); latch != 0 {
			r.assumeEdge(latch, r.ev.G.Header(r.loop), uint8(i))
		}
	}
}

// Value returns an integer, or a pointer's address, in one iteration, which must follow one that goes round unless it is
// number 0. The value is a header phi, does not change in the loop, or is computed in every iteration that goes round.
func (r *Run) Value(v ir.Value, iteration int, signed bool) linear.Form {
	return r.read(v, use{iteration: uint8(iteration), signed: signed})
}

// StartsWithin assumes that a header phi, read as signed, lies in an interval in iteration 0, and returns it. That iteration
// must go round.
func (r *Run) StartsWithin(phi ir.Value, within apint.Interval) linear.Form {
	value := r.read(phi, use{signed: true, defined: r.ev.B.Used(phi) != 0})
	r.confine(value, within)
	return value
}

// AssumeAny assumes that at least one of the forms is not negative.
func (r *Run) AssumeAny(forms ...linear.Form) {
	r.roots = append(r.roots, forms...)
	r.offer(choice{kind: assumption, cases: len(forms), take: func(i int) { r.sys.Assume(forms[i]) }})
}

func (r *Run) decided(s site) (decision, bool) {
	for i := len(r.decisions) - 1; i >= 0; i-- {
		if r.decisions[i].site == s {
			return r.decisions[i], true
		}
	}
	return decision{}, false
}

// computed returns a new variable that was computed from some forms.
func (r *Run) computed(within apint.Interval, from ...linear.Form) linear.Form {
	result := r.sys.NewVar(within)
	for _, f := range from {
		r.sources = append(r.sources, source{result, f})
	}
	return result
}

// equate says that a variable is a form, in the case at hand.
func (r *Run) equate(result, from linear.Form) {
	r.sources = append(r.sources, source{result, from})
	r.sys.AssumeEqual(result, from)
}

func (r *Run) atLeast(high, low linear.Form) { r.sys.Assume(high.Minus(low)) }
