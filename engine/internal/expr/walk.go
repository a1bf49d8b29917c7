package expr

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Rebuild returns e's operation on other operands, folded anew.
func (x *Arena) Rebuild(e Expr, operands []Expr) Expr {
	return x.build(x.nodes[e], x.Loop(e), operands)
}

// build applies the operation of a node, which may be another arena's, to operands of this one.
func (x *Arena) build(n node, l flow.Loop, operands []Expr) Expr {
	switch n.kind {
	case Trunc, ZExt, SExt:
		return x.Resize(operands[0], int(n.bits), n.kind == SExt)
	case PtrToInt:
		return x.PtrToInt(operands[0])
	case Add:
		if n.bits == 1 && len(operands) == 2 && x.Is(operands[0], 1) {
			return x.Not(operands[1]) // which turns a comparison round
		}
		return x.Add(operands...)
	case Mul:
		return x.Mul(operands...)
	case UDiv:
		return x.UDiv(operands[0], operands[1])
	case AddRec:
		return x.AddRec(l, operands...)
	case ICmp:
		return x.ICmp(ir.Predicate(n.aux), operands[0], operands[1])
	case Select:
		return x.Select(operands[0], operands[1], operands[2])
	case Ctlz, Cttz, Ctpop, Sqrt:
		return x.Count(n.kind, operands[0])
	case UMax, SMax, UMin, SMin, SeqUMin:
		return x.MinMax(n.kind, operands...)
	}
	return x.intern(n.kind, n.typ, int(n.bits), n.aux)
}

// Rewrite returns e with parts replaced. Parts are offered from the root down: replace gives a replacement and true, or
// false to go on into the operands. A replacement of None makes the whole result None.
func (x *Arena) Rewrite(e Expr, replace func(Expr) (Expr, bool)) Expr {
	return x.Transform(e, replace, x.Rebuild)
}

// Transform is Rewrite with another way to rebuild the nodes whose operands changed.
func (x *Arena) Transform(e Expr, replace func(Expr) (Expr, bool), rebuild func(Expr, []Expr) Expr) Expr {
	return x.transform(e, replace, rebuild, newMemo[Expr](x, e))
}

// newMemo returns a table for a walk over e, or nil if e is so small that visiting shared parts again is cheaper.
func newMemo[T any](x *Arena, e Expr) map[Expr]T {
	if x.Size(e) > memoSize {
		return map[Expr]T{}
	}
	return nil
}

func (x *Arena) transform(e Expr, replace func(Expr) (Expr, bool), rebuild func(Expr, []Expr) Expr, memo map[Expr]Expr) Expr {
	if result, ok := memo[e]; ok {
		return result
	}
	result, replaced := replace(e)
	if !replaced {
		var changed []Expr
		for i, operand := range x.Args(e) {
			rewritten := x.transform(operand, replace, rebuild, memo)
			if rewritten == None {
				return None
			}
			if rewritten != operand {
				if changed == nil {
					changed = slices.Clone(x.Args(e))
				}
				changed[i] = rewritten
			}
		}
		if result = e; changed != nil {
			result = rebuild(e, changed)
		}
	}
	if memo != nil {
		memo[e] = result
	}
	return result
}

// Replace returns e with every occurrence of old replaced.
func (x *Arena) Replace(e, old, replacement Expr) Expr {
	return x.Rewrite(e, func(part Expr) (Expr, bool) {
		if part == old {
			return replacement, true
		}
		return part, x.Latest(part) < x.Latest(old)
	})
}

// Any reports whether test holds for e or any part of it.
func (x *Arena) Any(e Expr, test func(Expr) bool) bool { return x.any(e, test, newMemo[bool](x, e)) }

func (x *Arena) any(e Expr, test func(Expr) bool, seen map[Expr]bool) bool {
	if seen != nil {
		if seen[e] {
			return false
		}
		seen[e] = true
	}
	if test(e) {
		return true
	}
	for _, operand := range x.Args(e) {
		if x.any(operand, test, seen) {
			return true
		}
	}
	return false
}

// Contains reports whether part occurs in e.
func (x *Arena) Contains(e, part Expr) bool {
	return x.Any(e, func(candidate Expr) bool { return candidate == part })
}

// Import re-interns an expression of an earlier analysis of the same function. It gives None if a value or a loop that
// the expression needs is gone.
func (x *Arena) Import(from *Arena, e Expr) Expr { return x.importPart(from, e, map[Expr]Expr{}) }

func (x *Arena) importPart(from *Arena, e Expr, done map[Expr]Expr) Expr {
	if imported, ok := done[e]; ok {
		return imported
	}
	if c, ok := from.Constant(e); ok {
		return x.Const(c, from.Bits(e))
	}
	if from.Kind(e) == Unknown && x.f.Erased(from.Value(e)) {
		return None
	}
	l := max(from.Loop(e), from.EntryOf(e))
	if l != flow.NoLoop {
		header := from.g.Header(l)
		if l = x.g.LoopOf(header); l == flow.NoLoop || x.g.Header(l) != header {
			return None
		}
	}
	if from.Kind(e).IsEntry() {
		done[e] = x.importEntry(from, e, l, done)
		return done[e]
	}
	operands := make([]Expr, len(from.Args(e)))
	for i, operand := range from.Args(e) {
		if operands[i] = x.importPart(from, operand, done); operands[i] == None {
			return None
		}
	}
	done[e] = x.build(from.nodes[e], l, operands)
	return done[e]
}
