package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// A Piece is Value where When holds, and 0 elsewhere.
type Piece struct {
	When  Facts
	Value Poly
}

// A Sum adds up its pieces, which may overlap.
type Sum []Piece

// Eval returns the value of s. It needs no variable of a piece that is 0 anyway.
func (s Sum) Eval(env Env) (apint.Int, bool) {
	var total apint.Int
	for _, piece := range s {
		holds, ok := piece.When.Eval(env)
		if !ok {
			return total, false
		}
		if !holds {
			continue
		}
		value, ok := piece.Value.Eval(env)
		if !ok {
			return total, false
		}
		total = total.Add(value)
	}
	return total, true
}

// Variables returns the variables of s by rank.
func (s Sum) Variables() []*Atom {
	var vars []*Atom
	for _, piece := range s {
		vars = piece.When.AppendVariables(piece.Value.AppendVariables(vars))
	}
	slices.SortFunc(vars, compareAtoms)
	return vars
}

// Tidy returns the same sum in as few pieces as it can.
func (s Sum) Tidy() Sum {
	s = slices.Clone(s)
	for i := 0; i < len(s); i++ {
		for j := range i {
			if merged, ok := merge(s[j], s[i]); ok {
				s[j] = merged
				s, i = slices.Delete(s, i, i+1), 0
				break
			}
		}
	}
	return slices.DeleteFunc(s, func(p Piece) bool { return p.Value.IsZero() })
}

// merge returns one piece that equals a + b everywhere.
func merge(a, b Piece) (Piece, bool) {
	for range 2 {
		if a.extendsTo(b.When) {
			return Piece{b.When, a.Value.Add(b.Value)}, true
		}
		if union, ok := adjoin(a.When, b.When); ok && b.When.vanishes(a.Value.Sub(b.Value)) {
			return Piece{union, a.Value}, true
		}
		a, b = b, a
	}
	return Piece{}, false
}

// violation says that c fails.
func (c Constraint) violation() Facts {
	if c.nonZero {
		return Equal(c.p, Poly{})
	}
	return Facts{c.not()}
}

// extendsTo reports whether p would be the same with the weaker condition wider.
func (p Piece) extendsTo(wider Facts) bool {
	return p.When.ImpliesAll(wider) && !slices.ContainsFunc(p.When, func(c Constraint) bool {
		return !wider.With(c.violation()...).vanishes(p.Value)
	})
}

// adjoin returns the union of f and g, if they are disjoint and it is a conjunction.
func adjoin(f, g Facts) (Facts, bool) {
	if !f.With(g...).Impossible() {
		return nil, false
	}
	union := f.Filter(g.Implies).With(g.Filter(f.Implies)...)
	for _, c := range f {
		if outside := union.With(c.violation()...); !outside.Impossible() && !outside.ImpliesAll(g) {
			return nil, false
		}
	}
	return union.irredundant(), true
}

// maxGap is the most values that vanishes tries one by one.
const maxGap = 3

// vanishes reports whether p is shown to be 0 wherever f holds: either f holds
// nowhere, or it confines some atom to a few values, each a root of p.
func (f Facts) vanishes(p Poly) bool {
	if p.IsZero() || f.Impossible() {
		return true
	}
	for _, c := range f {
		s := f.Range(c.p)
		if !s.Inside(apint.Interval{Hi: apint.New(maxGap - 1)}) || c.p.Degree() == 0 {
			continue
		}
		all := true
		for value := s.Lo; all && !s.Hi.Less(value); value = value.Plus(1) {
			_, remainder := p.DivMod(c.p.Sub(Const(value)))
			all = remainder.IsZero()
		}
		if all {
			return true
		}
	}
	return false
}

// Useful reports whether s, as a bound, says more than that values fit wide types.
func (s Sum) Useful() bool {
	return !slices.ContainsFunc(s, func(p Piece) bool {
		return slices.ContainsFunc(p.Value.terms, func(t term) bool { return t.coef.BitLen() > usefulBits+p.Value.den.BitLen() })
	})
}
