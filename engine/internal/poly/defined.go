package poly

// This package gives every function a value everywhere: a quotient by 0 is 0, a negative number has no digits, and 0 ends in
// as many zeros as it has bits. A reader who takes a formula at its word knows none of that.

// Defined returns s with every piece restated by [Facts.Defined].
func (s Sum) Defined() Sum {
	result := make(Sum, len(s))
	for i, piece := range s {
		result[i].Value = piece.When.Defined(piece.Value)
		for j, c := range piece.When {
			c.p = piece.When[:j].definedTerms(c.p)
			result[i].When = append(result[i].When, c)
		}
	}
	return result
}

// Defined returns what equals p wherever f holds, and there applies each function only where arithmetic defines it.
func (f Facts) Defined(p Poly) Poly {
	if p.find((*Atom).isPartial) == nil {
		return p
	}
	// "32 - trailing_zeros(x) if x > 0" reads better than a case within the difference.
	if a := p.find(func(a *Atom) bool { return a.kind == trailingZeros }); a != nil && a.args[0].find((*Atom).isPartial) == nil {
		if low := f.Wrap(a.args[0], a.width, false); !f.Implies(Below(Poly{}, low)) {
			atZero := p.Substitute(a, Int(int64(a.width)))
			if x, ok := low.soleAtom(); ok {
				atZero = atZero.Substitute(x, Poly{})
			}
			return branch(f.With(Below(Poly{}, low)).definedTerms(p), f.definedTerms(atZero), low.Plus(-1))
		}
	}
	return f.definedTerms(p)
}

func (a *Atom) isPartial() bool {
	return a.kind == floor && a.args[1].Degree() > 0 || a.kind == bitLength || a.kind == trailingZeros || a.kind == onesCount
}

func (f Facts) definedTerms(p Poly) (sum Poly) {
	if p.find((*Atom).isPartial) == nil {
		return p
	}
	for _, t := range p.terms {
		product := Const(t.coef)
		for _, a := range t.atoms {
			product = product.Mul(f.definedAtom(a))
		}
		sum = sum.Add(product)
	}
	return sum.Over(p.denominator())
}

func (f Facts) definedAtom(a *Atom) Poly {
	if a.Poly().find((*Atom).isPartial) == nil {
		return a.Poly()
	}
	args := make([]Poly, len(a.args))
	for i, arg := range a.args {
		if a.kind == conditional && i < 2 {
			args[i] = f.With(a.picks(i)).definedTerms(arg)
		} else {
			args[i] = f.definedTerms(arg)
		}
	}
	switch same := apply(a.kind, a.width, args...); {
	case a.kind == floor && !f.Implies(Below(Poly{}, a.args[1])):
		if !f.NonNegative(a.args[1]) {
			return branch(same, Poly{}, choose(maximum, args[1], args[1].Neg()).Plus(-1))
		} else if size, ok := args[1].soleAtom(); ok && size.kind == maximum && size.args[1].IsZero() {
			return branch(Floor(args[0], size.args[0]), Poly{}, size.args[0].Plus(-1))
		}
		return branch(same, Poly{}, args[1].Plus(-1))
	case a.kind == bitLength && !f.NonNegative(a.args[0]):
		return BitLength(Positive(args[0]))
	case a.kind == onesCount:
		return OnesCount(f.Wrap(args[0], a.width, false), a.width)
	case a.kind == trailingZeros && !f.Implies(Below(Poly{}, f.Wrap(a.args[0], a.width, false))):
		return branch(same, Int(int64(a.width)), f.Wrap(args[0], a.width, false).Plus(-1))
	default:
		return same
	}
}
