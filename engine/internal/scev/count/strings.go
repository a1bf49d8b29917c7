package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/evolution"
)

const terminator argument = "the loop is left at the end of the string"

// scanRow names this rule, which is no row of a table because its bound is never strict.
const scanRow = "scan"

// A scan reads the next character of a string in each iteration that goes round, and writes none that it has yet to read:
//
//	for (p = s; test(*p); p++)
//
// If the loop is left when that character is 0, it is left in iteration strlen(s) at the latest, and if its only test is
// *p != 0, exactly then. Each iteration before has read a character other than 0 inside the object, so the address cannot
// have wrapped.

// scans reports whether v reads the next character in each iteration of l that goes round.
func (cn *counter) scans(v ir.Value, l flow.Loop) bool {
	x, f := cn.X, cn.F
	if f.Op(v) != ir.OpLoad || f.Type(v) != ir.I8 || !memory.IsPlain(f, v) || cn.G.LoopOfValue(v) != l || !cn.B.EveryIteration(cn.G.BlockOf(v), l) {
		return false
	}
	address := cn.Operand(v, 0)
	return x.IsAffine(address, l) && x.Is(x.Step(address), 1)
}

// lengthOf returns the length of the string that a load scans, as it is when the loop is entered.
func (cn *counter) lengthOf(load ir.Value) expr.Expr {
	start := cn.X.Start(cn.Operand(load, 0))
	return cn.Resolve(evolution.Read{Kind: expr.StrLen, Address: start, Type: ir.Int(cn.X.Bits(start)), Where: cn.M.Of(load), At: load})
}

// countScan counts a loop whose only test looks for the terminator. It reports whether it did, which says nothing about a
// run that stops inside the loop: the string may then have no terminator.
func (cn *counter) countScan(live []*limit, l flow.Loop) bool {
	if len(live) != 1 {
		return false
	}
	x, t := cn.X, live[0]
	if t.test.Pred != ir.NE || t.gate != expr.None || t.count != expr.None || !cn.B.EveryIteration(cn.G.Exits(l)[t.exit].From, l) {
		return false
	}
	c := cn.Narrowed(t.test)
	if x.Is(c.Left, 0) {
		c = c.Swapped()
	}
	load := x.Value(c.Left)
	if !x.Is(c.Right, 0) || !cn.scans(load, l) || !cn.ReadsAhead(load) {
		return false
	}
	length := cn.lengthOf(load)
	if length != expr.None {
		*t = limit{exit: t.exit, test: t.test, count: length, rule: terminator}
	}
	return length != expr.None
}

// Limits on bounding a scan.
const (
	maxScans   = 4  // loads that are tried
	shortBound = 16 // bits below which a constant bound says more than the length of a string
)

// boundScan bounds a loop that has no better bound by the length of a string that it scans. It may leave before it finds
// that there is no terminator, so this bound is never strict.
func (cn *counter) boundScan(s *Solution, l flow.Loop) {
	count, tried := &s.Count, 0
	if count.Exact != expr.None || count.Max != expr.None && cn.X.Kind(count.Max) != expr.Constant {
		return
	}
	for _, load := range cn.M.Accesses(l) {
		if !cn.scans(load, l) {
			continue
		}
		if tried++; tried > maxScans {
			return
		}
		if !cn.LeavesAtZero(load) {
			continue
		}
		if length := cn.lengthOf(load); length != expr.None {
			cn.adoptLength(s, l, limit{bound: length, boundRule: terminator, boundBy: scanRow})
			return
		}
	}
	cn.boundWords(s, l)
}

// adoptLength bounds a loop by the length of a string, unless it has a small constant bound.
func (cn *counter) adoptLength(s *Solution, l flow.Loop, length limit) bool {
	count, most := &s.Count, cn.Largest(length.bound, cn.Entry(l))
	if count.Bounded && count.ConstantMax.Less(most) && count.ConstantMax.Less(apint.Pow2(shortBound)) {
		return false
	}
	if count.Bounded {
		most = apint.Min(most, count.ConstantMax)
	}
	count.Max, count.ConstantMax, count.Bounded = length.bound, most, true
	s.extra = append(s.extra, length)
	return true
}
