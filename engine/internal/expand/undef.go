package expand

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// Each read of undef may see another value, while an expression means the same value by every mention
// of a leaf: x - 4*(x/4) is below 4 only if both reads agree. So a leaf that is mentioned twice is
// frozen, unless it is known to be defined.

// buildOnce is build with the leaves frozen that e would read more than once. The operands of a
// recurrence are expansions of their own, and are looked at only if it has to be built.
func (p *planner) buildOnce(e expr.Expr, at Position) Operand {
	outer := p.scanned
	if p.scanned = p.x.Kind(e) != expr.AddRec; p.scanned && !outer {
		p.scan++
		before := len(p.frozen)
		if p.countReads(e, at); len(p.frozen) > before && before > 0 {
			for i := range p.parts {
				p.parts[i].visited &^= askedFrozen
			}
		}
	}
	o := p.build(e, at)
	p.scanned = outer
	return o
}

// countReads visits each part at most twice, which is enough to find all that are mentioned twice.
func (p *planner) countReads(e expr.Expr, at Position) {
	kind := p.x.Kind(e)
	if kind == expr.Constant || kind == expr.AddRec {
		return
	}
	entry := p.part(e)
	if entry.scan != p.scan {
		entry.scan, entry.reads = p.scan, 0
	}
	if entry.reads == 2 {
		return
	}
	entry.reads++
	if v := p.x.Value(e); v != 0 && entry.reads == 2 && !slices.Contains(p.frozen, v) && p.mayBeUndef(v, at) {
		p.frozen = append(p.frozen, v)
	}
	for _, operand := range p.x.Args(e) {
		p.countReads(operand, at)
	}
}

// mayBeUndef reports whether two reads of v at a position may differ. What shows that a value is not
// poison, such as a branch on it, shows as much of undef, unless the branch may have seen only its
// defined bits.
func (p *planner) mayBeUndef(v ir.Value, at Position) bool {
	if p.f.Erased(v) {
		return false
	}
	fuel := maxWalk
	if p.madeOfUndef(v, &fuel) {
		return true
	}
	if p.notPoison(v, Position{}) {
		return false
	}
	p.local = true
	return !p.notPoison(v, at)
}

// madeOfUndef reports whether the constant undef is seen to flow into v.
func (x *Expander) madeOfUndef(v ir.Value, fuel *int) bool {
	op := x.f.Op(v)
	if *fuel--; *fuel < 0 || op == ir.OpFreeze || op == ir.OpLoad || x.f.IsNoUndef(v) {
		return false
	}
	return op == ir.OpUndef || slices.ContainsFunc(x.f.Args(v), func(arg ir.Value) bool { return x.madeOfUndef(arg, fuel) })
}
