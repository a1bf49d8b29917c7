package count

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

// test is a comparison that must hold for a loop to go on, with the values that it compares if they are known.
type test struct {
	proof.Comparison
	values  [2]ir.Value
	extra   proof.Flags // holds for either side, if that is a recurrence
	rebased bool        // the sides are no longer the numbers that the values are
	loop    flow.Loop
	block   ir.Block
}

func (t test) swapped() test {
	t.Comparison, t.values = t.Swapped(), [2]ir.Value{t.values[1], t.values[0]}
	return t
}

// flagsOf returns the flags of one side, a recurrence. The test runs in every iteration and is never poison while the
// loop goes on, so the flags of the compared value count.
func (cn *counter) flagsOf(t *test, side int) proof.Flags {
	if t.enough()(t.extra) {
		return t.extra
	}
	return cn.ValueFlags(t.values[side], [2]expr.Expr{t.Left, t.Right}[side], t.enough()) | t.extra
}

// enough returns a test for the flags that are all that solving needs.
func (t *test) enough() func(proof.Flags) bool {
	if t.Pred.IsEquality() {
		return evolution.AnyFlag
	}
	return evolution.ExactAs(t.Pred.IsSigned())
}

func (cn *counter) testOf(cond ir.Value, want bool, b ir.Block, l flow.Loop) test {
	c, values := cn.ComparisonOf(cond, want, b)
	return test{Comparison: c, values: values, loop: l, block: b}
}

// prepare restates a test on integers of the narrowest width, with the side that varies on the left.
func (cn *counter) prepare(t *test) bool {
	x := cn.X
	if x.IsPointer(t.Left) && !t.Pred.IsEquality() {
		cn.compareWithinObject(t)
	}
	if x.IsPointer(t.Left) {
		for side, pointer := range [2]expr.Expr{t.Left, t.Right} {
			if x.IsAffine(pointer, t.loop) && x.DefinedBefore([2]expr.Expr{t.Right, t.Left}[side], t.loop) {
				t.extra = cn.ValueFlags(t.values[side], pointer, t.enough())
			}
		}
		onOneBase := t.Pred.IsEquality() && x.Base(t.Left) == x.Base(t.Right)
		c, ok := cn.OnIntegers(t.Comparison)
		if !ok {
			return false
		}
		if t.Comparison = c; onOneBase {
			t.extra, t.rebased = t.extra&proof.NW, true
		}
	}
	if x.DefinedBefore(t.Left, t.loop) {
		*t = t.swapped()
	}
	if c := cn.Narrowed(t.Comparison); c.Left != t.Left && x.Kind(t.Left) != expr.Constant {
		t.Comparison = c
		for side, v := range t.values {
			if op := cn.F.Op(v); op == ir.OpZExt || op == ir.OpSExt {
				t.values[side] = cn.F.Arg(v, 0)
			}
		}
	}
	return true
}

// compareWithinObject handles two pointers that inbounds steps lead to from the same one. They lie in one object, which
// does not wrap round and is smaller than half the address space, so their order is the signed order of their distances
// from any pointer into it.
func (cn *counter) compareWithinObject(t *test) {
	x := cn.X
	if t.values[0] == 0 || t.values[1] == 0 || !t.Pred.IsUnsigned() || x.Base(t.Left) != x.Base(t.Right) {
		return
	}
	// A root that moves need not stay in one object from one iteration to the next.
	if root := cn.InBoundsRoot(t.values[0]); root != cn.InBoundsRoot(t.values[1]) || cn.G.Contains(t.loop, cn.G.LoopOfValue(root)) {
		return
	}
	if !x.IsAffine(t.Left, t.loop) {
		*t = t.swapped()
	}
	if !x.IsAffine(t.Left, t.loop) {
		return
	}
	origin := x.Start(t.Left)
	for v := t.values[0]; cn.F.Op(v) == ir.OpGEP || cn.F.Op(v) == ir.OpBitCast; {
		v = cn.F.Arg(v, 0)
		if phi := cn.HeaderPhi(v); phi != nil && phi.InBounds && cn.G.LoopOfValue(v) == t.loop {
			origin = phi.First
		}
	}
	t.Comparison = proof.Compare(t.Pred.Signed(), x.Sub(t.Left, origin), x.Sub(t.Right, origin))
	t.extra, t.rebased = proof.NSW|proof.NW, true
}
