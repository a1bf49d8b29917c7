package expand

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A term is ±magnitude * rest.
type term struct {
	rest      expr.Expr
	magnitude apint.Int
	negative  bool
}

// An addend is an operand to add or to subtract.
type addend struct {
	Operand
	negative bool
}

// signAndMagnitude counts the most negative number as positive, since it is its own negation.
func signAndMagnitude(c apint.Int, bits int) (negative bool, magnitude apint.Int) {
	if c = c.Signed(bits); c.Sign() < 0 && !c.Eq(apint.MinSigned(bits)) {
		return true, c.Neg()
	}
	return false, c.Unsigned(bits)
}

// sum undoes the normal form: what is invariant is added up first, and equal multipliers are taken back out.
func (p *planner) sum(e expr.Expr, at Position) Operand {
	x := p.x
	if x.IsPointer(e) {
		return p.address(e, at)
	}
	if o := p.fromKnown(e, at); o != 0 {
		return o
	}
	if quotient, k, rest := p.splitRemainder(e); quotient != expr.None && p.known(quotient, at) == 0 {
		negative, magnitude := signAndMagnitude(k, x.Bits(e))
		return p.plus(rest, addend{p.scale(p.remainder(quotient, at), magnitude, at), negative}, at)
	}
	var buffer [8]expr.Expr
	invariant, operands := p.splitInvariant(e, at, buffer[:0])
	return p.addTerms(invariant, operands, at)
}

// fromKnown lowers a sum that is one step away from a known value: that plus a constant, or a multiple of it.
func (p *planner) fromKnown(e expr.Expr, at Position) Operand {
	x := p.x
	if p.Request.Fresh {
		return 0
	}
	if rest := p.withoutConstant(e); rest != e {
		if o := p.known(rest, at); o != 0 {
			return p.binary(ir.OpAdd, o, p.value(x.Arg(e, 0), at), at)
		}
	}
	var common apint.Int
	for _, operand := range x.Args(e) {
		if common = apint.GCD(common, p.multiplier(operand)); common.Is(1) {
			return 0
		}
	}
	if o := p.known(p.exactQuotient(e, common), at); o != 0 {
		return p.scale(o, common, at)
	}
	return 0
}

// withoutConstant drops the constant from a sum or a product of at least two other operands.
func (p *planner) withoutConstant(e expr.Expr) expr.Expr {
	if operands := p.x.Args(e); len(operands) > 2 && p.x.Kind(operands[0]) == expr.Constant {
		return p.x.Rebuild(e, operands[1:])
	}
	return e
}

// multiplier returns the constant factor of a term.
func (p *planner) multiplier(e expr.Expr) apint.Int {
	if p.x.Kind(e) == expr.Mul {
		e = p.x.Arg(e, 0)
	}
	if c, ok := p.x.Constant(e); ok {
		return c
	}
	return apint.New(1)
}

// exactQuotient divides every coefficient of e by a positive number. It gives None if one leaves a remainder.
func (p *planner) exactQuotient(e expr.Expr, by apint.Int) expr.Expr {
	x := p.x
	switch kind := x.Kind(e); {
	case by.Is(1):
		return e
	case kind == expr.Add || kind == expr.AddRec && x.Size(e) <= maxWalk:
		return p.mapOperands(e, func(operand expr.Expr) expr.Expr { return p.exactQuotient(operand, by) })
	case !p.multiplier(e).Mod(by).IsZero():
		return expr.None
	case kind == expr.Constant:
		return x.Const(p.multiplier(e).Div(by), x.Bits(e))
	}
	c, rest := x.SplitFactor(e)
	return x.Scale(rest, c.Div(by))
}

// splitInvariant combines those operands of a sum or product that precede the innermost loop in which it varies, if
// there are several, and appends the others to varying.
func (p *planner) splitInvariant(e expr.Expr, at Position, varying []expr.Expr) (expr.Expr, []expr.Expr) {
	x, l := p.x, at.Loop
	for l != flow.NoLoop && x.DefinedBefore(e, l) {
		l = p.g.Parent(l)
	}
	var buffer [8]expr.Expr
	invariant := buffer[:0]
	for _, operand := range x.Args(e) {
		if l != flow.NoLoop && x.DefinedBefore(operand, l) {
			invariant = append(invariant, operand)
		} else {
			varying = append(varying, operand)
		}
	}
	if len(invariant) < 2 {
		return expr.None, append(varying[:0], x.Args(e)...)
	}
	return x.Rebuild(e, invariant), varying
}

// addTerms adds terms to first, which may be None. Those that share a multiplier other than ±1 are added up before it is applied.
func (p *planner) addTerms(first expr.Expr, operands []expr.Expr, at Position) Operand {
	terms, addends, bits := make([]term, 0, 8), make([]addend, 0, 8), p.x.Bits(operands[0])
	if first != expr.None {
		addends = append(addends, addend{Operand: p.value(first, at)})
	}
	constant, ok := p.x.Constant(operands[0])
	if ok {
		operands = operands[1:]
	}
	for _, operand := range operands {
		c, rest := p.x.SplitFactor(operand)
		negative, magnitude := signAndMagnitude(c, bits)
		terms = append(terms, term{rest, magnitude, negative})
	}
	slices.SortStableFunc(terms, func(a, b term) int { return a.magnitude.Cmp(b.magnitude) })
	for len(terms) > 0 {
		n := 1
		for n < len(terms) && !terms[0].magnitude.Is(1) && terms[n].magnitude.Eq(terms[0].magnitude) {
			n++
		}
		addends, terms = append(addends, p.group(terms[:n], at)), terms[n:]
	}
	return p.addUp(addends, constant, bits, at)
}

func (p *planner) group(terms []term, at Position) addend {
	x, first := p.x, terms[0]
	if len(terms) == 1 {
		return addend{p.value(x.Scale(first.rest, first.magnitude), at), first.negative}
	}
	negative := !slices.ContainsFunc(terms, func(t term) bool { return !t.negative })
	operands := make([]expr.Expr, len(terms))
	for i, t := range terms {
		if operands[i] = t.rest; t.negative != negative {
			operands[i] = x.Neg(t.rest)
		}
	}
	return addend{p.scale(p.value(x.Add(operands...), at), first.magnitude, at), negative}
}

// addUp starts from a positive addend, or else from the constant, so that nothing needs negating.
func (p *planner) addUp(addends []addend, constant apint.Int, bits int, at Position) Operand {
	var total Operand
	if first := slices.IndexFunc(addends, func(a addend) bool { return !a.negative }); first >= 0 {
		total = addends[first].Operand
		addends = slices.Delete(addends, first, first+1)
	} else {
		total, constant = p.constant(constant, bits), apint.Int{}
	}
	for _, a := range addends {
		total = p.binary(a.op(), total, a.Operand, at)
	}
	if constant.IsZero() {
		return total
	}
	return p.binary(ir.OpAdd, total, p.constant(constant, bits), at)
}

func (a addend) op() ir.Op {
	if a.negative {
		return ir.OpSub
	}
	return ir.OpAdd
}

// plus lowers the integer e plus an addend.
func (p *planner) plus(e expr.Expr, a addend, at Position) Operand {
	if p.x.Is(e, 0) && !a.negative {
		return a.Operand
	}
	return p.binary(a.op(), p.value(e, at), a.Operand, at)
}

// scale multiplies by a constant that is not 0.
func (p *planner) scale(o Operand, c apint.Int, at Position) Operand {
	if p.Why != "" {
		return 0
	}
	bits := p.typeOf(o).Bits()
	switch shift, isPower := c.Unsigned(bits).Log2(); {
	case isPower && shift == 0:
		return o
	case isPower:
		return p.binary(ir.OpShl, o, p.constant(apint.New(int64(shift)), bits), at)
	case c.Signed(bits).Is(-1):
		return p.binary(ir.OpSub, p.constant(apint.Int{}, bits), o, at)
	}
	return p.binary(ir.OpMul, o, p.constant(c, bits), at)
}

// product multiplies what is invariant first, and raises a repeated factor to its power by squaring.
func (p *planner) product(e expr.Expr, at Position) Operand {
	x := p.x
	c, rest := x.SplitFactor(e)
	if x.Kind(rest) != expr.Mul {
		return p.multiple(rest, c, at)
	}
	if rest != e {
		if o := p.known(rest, at); o != 0 {
			return p.scale(o, c, at)
		}
	}
	var buffer [8]expr.Expr
	invariant, factors := p.splitInvariant(e, at, buffer[:0])
	if invariant == expr.None && rest != e {
		return p.scale(p.value(rest, at), c, at)
	}
	var total Operand
	if invariant != expr.None {
		total = p.value(invariant, at)
	}
	for len(factors) > 0 {
		n := 1
		for n < len(factors) && factors[n] == factors[0] {
			n++
		}
		total, factors = p.times(total, p.power(p.value(factors[0], at), n, at), at), factors[n:]
	}
	return total
}

// multiple lowers c * e. Shifting right and then left again is a mask.
func (p *planner) multiple(e expr.Expr, c apint.Int, at Position) Operand {
	x, bits := p.x, p.x.Bits(e)
	if _, isPower := c.Unsigned(bits).Log2(); isPower && x.Kind(e) == expr.UDiv && x.Arg(e, 1) == x.Const(c, bits) {
		return p.binary(ir.OpAnd, p.value(x.Arg(e, 0), at), p.constant(c.Neg(), bits), at)
	}
	return p.scale(p.value(e, at), c, at)
}

// times multiplies, taking an a of none as 1.
func (p *planner) times(a, b Operand, at Position) Operand {
	if a == 0 {
		return b
	}
	return p.binary(ir.OpMul, a, b, at)
}

func (p *planner) power(base Operand, exponent int, at Position) Operand {
	var total Operand
	for ; exponent > 1; exponent /= 2 {
		if exponent%2 == 1 {
			total = p.times(total, base, at)
		}
		base = p.binary(ir.OpMul, base, base, at)
	}
	return p.times(total, base, at)
}
