package count

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
)

// Where a store may hit a loop's bound, as in
//
//	for (i = 0; i < *n; i++) out[i] = 0;
//
// suppose that it does not, count, and make it a condition that all which the store touches in that many iterations misses
// the bound. The supposition then holds, by induction: while it has held, the loop has gone as counted, so the next store is
// one that the condition covers. That needs a count which does not rest on what would happen after it, so only a counter
// that runs up to its bound will do, and the loop is not taken to end.

// Limits on one supposition.
const (
	maxSupposed = 8  // loads
	maxClashes  = 24 // conditions
)

// A Clash is a condition of a count which says that a store, or a call, misses what a load reads.
type Clash struct {
	Condition   expr.Expr
	Store, Load ir.Value
}

// A supposition says that some loads of a loop see none of the writes that only might touch them.
type supposition struct {
	*counter
	loop   flow.Loop
	loads  []supposedLoad
	apart  [][2]ir.Value           // their stores, with every load that they stand for
	counts map[flow.Loop]expr.Expr // bounds on the backedges of the loop and of those inside it
}

type supposedLoad struct {
	read    evolution.Read
	writers []ir.Value
}

// Suppose gives a conditional count to a loop that lacks one because of writes that may hit what it reads, and makes it
// exact if they are shown to miss. All loops of the nest must have been counted. It reports whether the count is exact now.
func Suppose(values *evolution.Evolution, l flow.Loop, s *Solution) bool {
	if s.Count.Exact != expr.None || s.Count.Conditional != expr.None || !s.readsFixedPlace(values, l) {
		return false
	}
	sup := &supposition{counter: &counter{Evolution: values}, loop: l, counts: map[flow.Loop]expr.Expr{}}
	limits, live := sup.limits(l)
	if slices.ContainsFunc(live, func(t *limit) bool { return !t.runsToBound() }) {
		return false
	}
	var count Count
	if sup.addCondition(&count, live, l); count.Conditional == expr.None {
		return false
	}
	sup.counts[l] = count.Conditional
	if !sup.addClashes(&count) {
		return false
	}
	if len(count.Conditions) == 0 {
		exact := Solution{limits: limits, IfTaken: make([]expr.Expr, len(limits)), Finite: true}
		sup.summarize(&exact, live, l)
		exact.Strict = exact.Count
		*s = exact
		return true
	}
	for _, c := range [2]*Count{&s.Count, &s.Strict} {
		c.Conditional, c.Conditions, c.Clashes, c.Apart = count.Conditional, count.Conditions, count.Clashes, sup.apart
	}
	return false
}

// readsFixedPlace is a quick test for a loop that a supposition may help: no test without a count reads a moving address.
func (s *Solution) readsFixedPlace(values *evolution.Evolution, l flow.Loop) (found bool) {
	cn := counter{Evolution: values}
	for _, limits := range s.limits {
		for _, t := range limits {
			if t.never || t.count != expr.None {
				continue
			}
			if t.test.Left == expr.None {
				return false
			}
			leaf := cn.varyingLeaf(test{Comparison: t.test, loop: l})
			if found = cn.F.Op(leaf) == ir.OpLoad && cn.X.Innermost(cn.Operand(leaf, 0)) < l; !found {
				return false
			}
		}
	}
	return found
}

func (t *limit) runsToBound() bool {
	return t.count != expr.None && t.gate == expr.None && (t.by == "ordered" || t.by == "unit-step" || t.by == "equality")
}

// limits solves the tests of a loop under the supposition.
func (sup *supposition) limits(l flow.Loop) (limits [][]limit, live []*limit) {
	cn := counter{Evolution: sup.Evolution, supposed: sup.restated}
	for i, edge := range sup.G.Exits(l) {
		limits = append(limits, cn.limitsOf(edge, l))
		for j := range limits[i] {
			if t := &limits[i][j]; !t.never {
				t.exit, live = i, append(live, t)
			}
		}
	}
	return limits, live
}

// restated returns e with the loads in it replaced by what they would read. It leaves those that it cannot replace.
func (sup *supposition) restated(e expr.Expr) expr.Expr {
	x := sup.X
	return sup.Transform(e, sup.Entry(sup.loop), func(part expr.Expr) (expr.Expr, bool) {
		if x.DefinedBefore(part, sup.loop) {
			return part, true
		}
		if load := sup.loadBehind(part); load != 0 {
			if value := sup.unchanged(load); value != expr.None {
				return value, true
			}
		}
		return part, false
	})
}

// loadBehind returns a load that gives the value of a leaf, or none.
func (sup *supposition) loadBehind(leaf expr.Expr) ir.Value {
	f := sup.F
	if v := sup.X.Value(leaf); f.Op(v) == ir.OpLoad && sup.G.InLoop(sup.loop, sup.G.BlockOf(v)) {
		return v
	}
	if sup.X.Kind(leaf) == expr.Load {
		for _, v := range sup.M.Accesses(sup.X.EntryOf(leaf)) {
			if f.Op(v) == ir.OpLoad && sup.Width(v) != 0 && sup.Of(v) == leaf {
				return v
			}
		}
	}
	return 0
}

func (sup *supposition) unchanged(load ir.Value) expr.Expr {
	read, ok := sup.ReadOf(load)
	if !ok || len(sup.loads) > maxSupposed {
		return expr.None
	}
	if read.Address = sup.restated(read.Address); !sup.X.DefinedBefore(read.Address, sup.loop) {
		return expr.None
	}
	value, writers := sup.Undisturbed(read, sup.loop)
	if value == expr.None {
		return value
	}
	for _, w := range writers {
		if pair := [2]ir.Value{w, load}; sup.F.Op(w) == ir.OpStore && !slices.Contains(sup.apart, pair) {
			sup.apart = append(sup.apart, pair)
		}
	}
	if !slices.ContainsFunc(sup.loads, func(known supposedLoad) bool {
		return known.read.Address == read.Address && known.read.Type == read.Type && slices.Equal(known.writers, writers)
	}) {
		sup.loads = append(sup.loads, supposedLoad{read, writers})
	}
	return value
}

// addClashes adds the conditions under which the supposition holds, and reports whether it could state them all.
func (sup *supposition) addClashes(count *Count) bool {
	for i := 0; i < len(sup.loads); i++ { // the addresses of the writes may add more
		load := sup.loads[i]
		spans, ok := sup.footprints(load, count)
		if !ok {
			return false
		}
		for _, span := range spans {
			switch misses := sup.misses(span, load.read); {
			case misses == expr.None || sup.HasUndef(misses) || len(count.Clashes) == maxClashes || sup.IsFalse(misses, sup.Entry(sup.loop)):
				return false
			case sup.demand(count, misses):
				count.Clashes = append(count.Clashes, Clash{count.Conditions[len(count.Conditions)-1], span.writer, load.read.At})
			}
		}
	}
	return true
}

// demand adds a condition, and reports whether it is new and not known to hold.
func (sup *supposition) demand(count *Count, condition expr.Expr) bool {
	entry := sup.Entry(sup.loop)
	if condition = sup.Totalize(condition, entry); slices.Contains(count.Conditions, condition) || sup.IsTrue(condition, entry) {
		return false
	}
	count.Conditions = append(count.Conditions, condition)
	return true
}
