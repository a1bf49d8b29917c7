package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/evolution"
)

const terminator argument = "the test fails at the end of the string"

// scanned accepts a test on the next character of a string that the loop does not write:
//
//	for (p = s; test(*p); p++)
//
// If the test is false for the character 0, it fails in iteration strlen(s) at the latest, and if it is *p != 0, exactly
// then. Each iteration before has read a character other than 0 inside the object, so the address cannot have wrapped.
// The length is None for any other test.
func (cn *counter) scanned(t *limit, l flow.Loop) (length expr.Expr, exact bool) {
	x, f := cn.X, cn.F
	if t.test.Left == expr.None || t.gate != expr.None || t.count != expr.None || !cn.B.EveryIteration(cn.G.Exits(l)[t.exit].From, l) {
		return expr.None, false
	}
	c := cn.Narrowed(t.test)
	load := cn.varyingLeaf(test{Comparison: c, loop: l})
	if f.Op(load) != ir.OpLoad || f.Type(load) != ir.I8 || !memory.IsPlain(f, load) || cn.G.LoopOfValue(load) != l {
		return expr.None, false
	}
	character, address := x.Unknown(load), cn.Operand(load, 0)
	passes := x.ICmp(c.Pred, c.Left, c.Right)
	if !x.IsAffine(address, l) || !x.Is(x.Step(address), 1) || !x.Is(x.Replace(passes, character, x.Int(0, 8)), 0) {
		return expr.None, false
	}
	read := evolution.Read{Kind: expr.StrLen, Address: x.Start(address), Type: ir.Int(x.Bits(address)), Where: cn.M.Of(load), At: load}
	if cn.M.Written(read.Where, l) {
		return expr.None, false
	}
	return cn.Resolve(read), c.Pred == ir.NE && (c.Left == character && x.Is(c.Right, 0) || c.Right == character && x.Is(c.Left, 0))
}

// countScan counts a loop whose only test looks for the terminator. It reports whether it did, which says nothing about a
// run that stops inside the loop: the string may then have no terminator.
func (cn *counter) countScan(live []*limit, l flow.Loop) bool {
	if len(live) != 1 {
		return false
	}
	length, exact := cn.scanned(live[0], l)
	if length == expr.None || !exact {
		return false
	}
	*live[0] = limit{exit: live[0].exit, test: live[0].test, count: length, rule: terminator}
	return true
}

// boundScan bounds a loop that has no better bound by the length of a string that it scans. It may leave before it finds
// that there is no terminator, so this bound is never strict.
func (cn *counter) boundScan(s *Solution, live []*limit, l flow.Loop) {
	count := &s.Count
	if count.Exact != expr.None || count.Max != expr.None && cn.X.Kind(count.Max) != expr.Constant {
		return
	}
	for _, t := range live {
		length, _ := cn.scanned(t, l)
		if length == expr.None {
			continue
		}
		most := cn.Largest(length, cn.Entry(l))
		if count.Bounded && count.ConstantMax.Less(most) && count.ConstantMax.Less(apint.Pow2(shortBound)) {
			return
		}
		if count.Bounded {
			most = apint.Min(most, count.ConstantMax)
		}
		count.Max, count.ConstantMax, count.Bounded = length, most, true
		t.bound, t.boundRule = length, terminator
		return
	}
}

// shortBound is the number of bits below which a constant bound says more than the length of a string.
const shortBound = 16
