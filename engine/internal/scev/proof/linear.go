package proof

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

// reading is how an expression is taken as an exact integer.
type reading uint8

const (
	asUnsigned reading = iota
	asSigned
	asIteration // the unwrapped number of the iteration; the expression is the loop's i1 counter
)

func readingOf(signed bool) reading {
	if signed {
		return asSigned
	}
	return asUnsigned
}

// atom is an exact integer that a linear form does not look into.
type atom struct {
	e  expr.Expr
	as reading
}

const (
	maxAtoms       = 8
	maxCoefficient = 1 << 30
)

// linear is constant + Σ coefficient·atom in exact integers. One that outgrew its limits is broken and proves nothing.
type linear struct {
	constant     apint.Int
	atoms        [maxAtoms]atom
	coefficients [maxAtoms]int64
	count        int
	broken       bool
}

func (l *linear) coefficientOf(of atom) int64 {
	for i := range l.count {
		if l.atoms[i] == of {
			return l.coefficients[i]
		}
	}
	return 0
}

func (l *linear) addAtom(added atom, coefficient int64) {
	i := 0
	for i < l.count && l.atoms[i] != added {
		i++
	}
	if i == l.count {
		if i == maxAtoms {
			l.broken = true
			return
		}
		l.atoms[i], l.coefficients[i] = added, 0
		l.count++
	}
	switch l.coefficients[i] += coefficient; {
	case l.coefficients[i] == 0:
		l.count--
		l.atoms[i], l.coefficients[i] = l.atoms[l.count], l.coefficients[l.count]
	case l.coefficients[i] > maxCoefficient || l.coefficients[i] < -maxCoefficient:
		l.broken, l.coefficients[i] = true, 1
	}
}

// add adds scale * other, where the scale is within maxCoefficient.
func (l *linear) add(other *linear, scale int64) {
	l.broken = l.broken || other.broken
	l.constant = l.constant.AddMul(scale, other.constant)
	for i := range other.count {
		l.addAtom(other.atoms[i], other.coefficients[i]*scale)
	}
}

// tighten divides "l >= 0" by the common factor of its coefficients. Rounding the constant down loses no integer solution.
func (l *linear) tighten() {
	divisor := int64(0)
	for _, c := range l.coefficients[:l.count] {
		for c = max(c, -c); c != 0; {
			divisor, c = c, divisor%c
		}
	}
	if divisor > 1 {
		for i := range l.count {
			l.coefficients[i] /= divisor
		}
		l.constant = l.constant.Div(apint.New(divisor))
	}
}

func smallCoefficient(c apint.Int) (int64, bool) {
	n, ok := c.Int64()
	return n, ok && n <= maxCoefficient && n >= -maxCoefficient
}

// linearize returns the exact value of e under a reading, split as far as the ranges at the prover's point allow.
func (p *prover) linearize(e expr.Expr, signed bool) (l linear) {
	kb, x, bits := p.kb, p.kb.X, p.kb.X.Bits(e)
	switch kind := x.Kind(e); {
	case kind == expr.Constant:
		c, _ := x.Constant(e)
		l.constant = c.Wrap(bits, signed)
		return l
	case x.Size(e) > MaxSize:
	case kind == expr.ZExt, kind == expr.SExt && (signed || p.rangeOf(e).NonNegative()):
		return p.linearize(x.Arg(e, 0), kind == expr.SExt)
	case kind == expr.Trunc && p.rangeOf(x.Arg(e, 0)).View(signed).Within(apint.Domain(bits, signed)):
		return p.linearize(x.Arg(e, 0), signed)
	case kind == expr.AddRec:
		if flags := kb.NoWrap(e); flags.ExactIn(signed) {
			if l, ok := p.unwrapped(e, signed, flags); ok {
				return l
			}
		}
	case kind == expr.Add, kind == expr.Mul:
		for _, view := range [2]bool{signed, !signed} {
			if l, ok := p.unwrapped(e, view, 0); ok {
				if bounds, finite := p.bounds(&l); finite {
					if excess, uniform := wraps(bounds, bits, signed); uniform {
						l.constant = l.constant.Sub(excess)
						return l
					}
				}
			}
		}
	}
	l.addAtom(atom{e, readingOf(signed && !p.rangeOf(e).NonNegative())}, 1)
	return l
}

// unwrapped returns an exact sum that is congruent to a sum, a multiple or an affine recurrence with a constant step. The
// step is read so that the sum is the recurrence's own value if the flags say that it does not wrap.
func (p *prover) unwrapped(e expr.Expr, signed bool, flags Flags) (sum linear, ok bool) {
	x := p.kb.X
	if p.fuel--; p.fuel < 0 {
		return sum, false
	}
	if x.Kind(e) == expr.AddRec {
		step, constant := x.Constant(x.Arg(e, 1))
		coefficient, small := smallCoefficient(StepUnder(step, flags, signed, x.Bits(e)))
		if !constant || !small || !x.IsAffine(e, x.Loop(e)) {
			return sum, false
		}
		sum = p.linearize(x.Start(e), signed)
		sum.addAtom(atom{x.Counter(x.Loop(e), 1), asIteration}, coefficient)
		return sum, !sum.broken
	}
	for factor, rest := range p.kb.Terms(e) {
		if rest == expr.None {
			sum.constant = sum.constant.Add(factor)
			continue
		}
		coefficient, small := smallCoefficient(factor)
		if !small || rest == e {
			return sum, false
		}
		part := p.linearize(rest, signed)
		sum.add(&part, coefficient)
	}
	return sum, !sum.broken
}

// interval bounds an atom. Only the iteration number of an unbounded loop has no upper end.
func (p *prover) interval(of atom) (bounds apint.Interval, finite bool) {
	if of.as == asIteration {
		count := &p.kb.loops[p.kb.X.Loop(of.e)]
		return apint.Interval{Hi: count.ConstantMax}, count.Bounded
	}
	return p.rangeOf(of.e).View(of.as == asSigned), true
}

// bounds adds up the intervals of l's atoms.
func (p *prover) bounds(l *linear) (sum apint.Interval, finite bool) {
	sum = apint.Point(l.constant)
	for i := range l.count {
		part, finite := p.interval(l.atoms[i])
		if !finite {
			return sum, false
		}
		sum = sum.AddScaled(l.coefficients[i], part)
	}
	return sum, true
}
