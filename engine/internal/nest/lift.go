package nest

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// A lifter restates machine integers as exact ones. What it returns is right
// whenever the instruction at is reached, unless failed has been set.
type lifter struct {
	*Analysis
	at         ir.Value
	facts      poly.Facts // true whenever at is reached
	countsOnly bool       // fail on a value that is neither a parameter nor part of a count
	deep       bool       // look into a signed division even of data, which reads worse but can be bounded
	open       bool       // as in an Analysis
	failed     bool
	steps      int
	lifted     map[reading]poly.Poly

	promised poly.Facts // by the no-wrap flags that it has relied on
}

type reading struct {
	e      expr.Expr
	signed bool
}

func (n *Analysis) lifter(at ir.Value, facts poly.Facts) *lifter {
	return &lifter{Analysis: n, at: at, facts: facts}
}

func (l *lifter) fail() poly.Poly {
	l.failed = true
	return poly.Poly{}
}

func (l *lifter) limited(p poly.Poly) poly.Poly {
	if p.Size() > maxSize {
		return l.fail()
	}
	return p
}

// reread takes p, a number of a width with one signedness, to another.
func (l *lifter) reread(p poly.Poly, bits int, from, to bool) poly.Poly {
	if from == to || l.failed {
		return p
	}
	return l.facts.Rewrap(p, bits, to)
}

func plainer(p, q poly.Poly) poly.Poly {
	if q.Size() < p.Size() {
		return q
	}
	return p
}

// exact returns e read as a signed or an unsigned number.
func (l *lifter) exact(e expr.Expr, signed bool) poly.Poly {
	if l.failed || e == expr.None || l.x.Size(e) > maxSize || l.x.Bits(e) > maxLiftedBits {
		return l.fail()
	}
	p, ok := l.lifted[reading{e, signed}]
	if ok {
		return p
	}
	if p = l.limited(l.lift(e, signed)); !l.failed && (l.leaves == nil || len(l.x.Args(e)) > 0) {
		if l.lifted == nil {
			l.lifted = map[reading]poly.Poly{}
		}
		l.lifted[reading{e, signed}] = p
	}
	return p
}

func (l *lifter) lift(e expr.Expr, signed bool) poly.Poly {
	x, bits := l.x, l.x.Bits(e)
	if c, ok := x.Constant(e); ok {
		return poly.Const(c.Wrap(bits, signed))
	}
	switch kind := x.Kind(e); kind {
	case expr.ZExt: // the top bit is clear, so both readings agree
		return l.exact(x.Arg(e, 0), false)
	case expr.Select:
		return l.choice(e, signed)
	case expr.SMax: // read as unsigned, the larger of n and -n is |n| even for the least n
		if args := x.Args(e); !signed && len(args) == 2 && x.Neg(args[0]) == args[1] {
			n := plainer(l.exact(args[0], true), l.exact(args[1], true))
			return l.facts.Max(n, n.Neg())
		}
	case expr.Trunc, expr.Add, expr.Mul, expr.AddRec:
		return l.arithmetic(e, signed)
	}
	p, isSigned := l.natural(e)
	return l.reread(p, bits, isSigned, signed)
}

// arithmetic lifts an operation that can wrap. Reducing the exact result is
// always right. The reduction goes if the facts or e's flags rule out a wrap.
func (l *lifter) arithmetic(e expr.Expr, signed bool) poly.Poly {
	return l.reduce(e, l.congruent(e), signed)
}

// reduce is arithmetic, given a polynomial that is congruent to e.
func (l *lifter) reduce(e expr.Expr, whole poly.Poly, signed bool) poly.Poly {
	bits := l.x.Bits(e)
	if l.failed {
		return whole
	}
	p := l.facts.Wrap(whole, bits, signed)
	if kind := l.x.Kind(e); !p.Wraps() || kind == expr.Trunc || kind == expr.AddRec && len(l.x.Args(e)) > 2 {
		return p
	}
	flags := l.scev.NoWrapAt(e, l.at)
	for _, asSigned := range []bool{signed, !signed} {
		if asSigned && flags.Has(scev.NSW) || !asSigned && flags.Has(scev.NUW) {
			q := l.combine(e, func(arg expr.Expr) poly.Poly { return l.exact(arg, asSigned) })
			p = plainer(p, l.reread(q, bits, asSigned, signed))
		}
	}
	return p
}

// congruent returns a polynomial that equals e modulo 2^bits. Sums, products
// and truncation respect that, so nothing inside has to be reduced.
func (l *lifter) congruent(e expr.Expr) poly.Poly {
	if l.failed || l.x.Size(e) > maxSize {
		return l.fail()
	}
	switch l.x.Kind(e) {
	case expr.Constant, expr.ZExt, expr.Select:
		return l.exact(e, true)
	case expr.Trunc:
		return l.congruent(l.x.Arg(e, 0))
	case expr.Add, expr.Mul, expr.AddRec:
		return l.combine(e, l.congruent)
	}
	p, _ := l.natural(e)
	return p
}

// combine applies a sum, a product or a recurrence to its lifted operands.
func (l *lifter) combine(e expr.Expr, operand func(expr.Expr) poly.Poly) poly.Poly {
	args := l.x.Args(e)
	if digits, others, ok := l.digits(e); ok {
		for _, arg := range others {
			digits = digits.Add(operand(arg))
		}
		return digits
	}
	result := operand(args[0])
	for i, arg := range args[1:] {
		switch p := operand(arg); l.x.Kind(e) {
		case expr.Add:
			result = result.Add(p)
		case expr.Mul:
			result = result.Mul(p)
		default:
			if !l.g.InLoop(l.x.Loop(e), l.f.BlockOf(l.at)) {
				return l.fail()
			}
			result = result.Add(p.Mul(poly.Binomial(l.iteration(l.x.Loop(e)).Poly(), i+1)))
		}
		result = l.limited(result)
	}
	return result
}

// natural lifts an operation that cannot wrap, in the signedness that it computes in.
func (l *lifter) natural(e expr.Expr) (p poly.Poly, signed bool) {
	x, kind := l.x, l.x.Kind(e)
	operand := func(i int) poly.Poly { return l.exact(x.Arg(e, i), kind.IsSigned()) }
	switch {
	case l.leaves != nil && (kind == expr.PtrToInt || len(x.Args(e)) == 0):
		p, signed, ok := l.leaves(e)
		l.failed = l.failed || !ok
		return p, signed
	case kind.IsLeaf():
		return l.leaf(e)
	case kind == expr.PtrToInt && x.Kind(x.Arg(e, 0)).IsLeaf():
		return l.leaf(x.Arg(e, 0))
	case kind == expr.SExt:
		p = operand(0)
	case kind == expr.UDiv:
		p = poly.Floor(operand(0), operand(1))
	case kind == expr.Ctlz:
		p = poly.Int(int64(x.Bits(e))).Sub(poly.BitLength(operand(0)))
	case kind == expr.Cttz:
		p = poly.TrailingZeros(operand(0), x.Bits(e))
	case kind == expr.Sqrt:
		p = poly.Sqrt(operand(0))
	case kind == expr.Ctpop:
		p = poly.OnesCount(operand(0), x.Bits(e))
	case kind == expr.ICmp:
		p = l.facts.If(l.comparison(e, x.Pred(e)), poly.Int(1), poly.Poly{})
	case kind.IsMinMax(): // a sequential minimum differs only in where it is poison
		p = operand(0)
		for i := 1; i < len(x.Args(e)) && !l.failed; i++ {
			if kind.IsMax() {
				p = l.limited(l.facts.Max(p, operand(i)))
			} else {
				p = l.limited(l.facts.Min(p, operand(i)))
			}
		}
	default:
		l.fail()
	}
	return p, kind.IsSigned()
}

// comparison returns the constraints under which the operands of the icmp e satisfy pred.
func (l *lifter) comparison(e expr.Expr, pred ir.Predicate) poly.Facts {
	return l.compare(pred, func(i int, signed bool) poly.Poly { return l.exact(l.x.PtrToInt(l.x.Arg(e, i)), signed) })
}

func (l *lifter) compare(pred ir.Predicate, operand func(i int, signed bool) poly.Poly) poly.Facts {
	gap := operand(0, pred.IsSigned()).Sub(operand(1, pred.IsSigned()))
	if pred.IsEquality() && gap.Wraps() { // either reading will do
		gap = plainer(gap, operand(0, true).Sub(operand(1, true)))
	}
	if pred.IsLess() {
		gap = gap.Neg()
	}
	switch {
	case pred == ir.EQ:
		return poly.Equal(gap, poly.Poly{})
	case pred == ir.NE:
		return poly.Facts{poly.Differ(gap, poly.Poly{})}
	case pred.IsStrict():
		gap = gap.Plus(-1)
	}
	return poly.Facts{poly.AtLeast(gap, poly.Poly{})}
}

// onlyStopsPoison reports whether a select is a == b ? 0 : (a - b)*c, which is its last operand wherever that has a value.
func (l *lifter) onlyStopsPoison(e expr.Expr) bool {
	x, test := l.x, l.x.Arg(e, 0)
	if x.Kind(test) != expr.ICmp || x.Pred(test) != ir.EQ || !x.Is(x.Arg(e, 1), 0) {
		return false
	}
	a, b := x.Arg(test, 0), x.Arg(test, 1)
	if !x.Kind(a).IsLeaf() {
		a, b = b, a
	}
	return x.Kind(a).IsLeaf() && !x.IsPointer(a) && x.Is(x.Replace(x.Arg(e, 2), a, b), 0)
}

// choice lifts a select. Each arm need be right only where it is chosen.
func (l *lifter) choice(e expr.Expr, signed bool) poly.Poly {
	test := l.x.Arg(e, 0)
	if l.onlyStopsPoison(e) {
		return l.exact(l.x.Arg(e, 2), signed)
	}
	var when [2]poly.Facts
	if l.x.Kind(test) == expr.ICmp {
		when = [2]poly.Facts{l.comparison(test, l.x.Pred(test)), l.comparison(test, l.x.Pred(test).Inverse())}
	} else {
		when[0] = poly.Facts{poly.Below(poly.Poly{}, l.exact(test, false))}
	}
	var arms [2]poly.Poly
	for i := range arms {
		arm := l.lifter(l.at, l.facts.With(when[i]...))
		arm.countsOnly, arm.deep, arm.steps = l.countsOnly, l.deep, l.steps
		arms[i] = arm.exact(l.x.Arg(e, i+1), signed)
		l.failed, l.steps = l.failed || arm.failed, arm.steps
	}
	return l.facts.If(when[0], arms[0], arms[1])
}
