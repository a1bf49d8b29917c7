package expand

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// value returns an operand that equals e at a position.
func (p *planner) value(e expr.Expr, at Position) Operand {
	if p.Why != "" {
		return 0
	}
	if c, ok := p.x.Constant(e); ok {
		return p.constant(c, p.x.Bits(e))
	}
	if p.x.Kind(e) == expr.Unknown {
		return p.leaf(e, at)
	}
	if p.x.Kind(e).IsEntry() {
		return p.entryLeaf(e, at)
	}
	if l := p.x.Loop(e); l != 0 && !p.g.Dominates(p.g.Header(l), at.Block) {
		return p.refuse(BeforeLoop, e)
	}
	if o := p.known(e, at); o != 0 {
		return o
	}
	return p.remember(e, p.buildOnce(e, at), at)
}

// known returns an operand for e that takes no new step, or none.
func (p *planner) known(e expr.Expr, at Position) Operand {
	if p.Why != "" {
		return 0
	}
	if earlier := p.part(e).fact; p.holds(earlier, at) {
		return earlier.operand
	}
	return p.remember(e, existing(p.reuse(e, at)), at)
}

func (p *planner) holds(f fact, at Position) bool {
	return f.operand != 0 && p.available(f.operand, at) && (f.guard.Block == 0 || p.dominates(f.guard, at))
}

func (p *planner) remember(e expr.Expr, o Operand, at Position) Operand {
	if o == 0 || p.Why != "" {
		return 0
	}
	f := fact{operand: o}
	if p.local {
		f.guard = at
	}
	p.part(e).fact = f
	if i, ok := o.Step(); ok && p.Steps[i].equals == expr.None {
		p.Steps[i].equals, p.Steps[i].Expr, p.Steps[i].guard = e, e, f.guard
	}
	return o
}

func (p *planner) leaf(e expr.Expr, at Position) Operand {
	v := p.x.Value(e)
	if p.f.Erased(v) || !p.g.Available(p.f, v, at.Position) {
		return p.refuse(NotAvailable, e)
	}
	if !slices.Contains(p.frozen, v) {
		return existing(v)
	}
	if earlier := p.part(e).fact; p.holds(earlier, at) {
		return earlier.operand
	}
	// Two freezes of one value may differ, so this one goes where every part of the plan can use it.
	policy := p.policy
	p.policy = nil
	o := p.freeze(existing(v), at)
	p.policy = policy
	p.part(e).fact = fact{operand: o}
	return o
}

func (p *planner) build(e expr.Expr, at Position) Operand {
	x := p.x
	switch kind := x.Kind(e); kind {
	case expr.Add:
		return p.sum(e, at)
	case expr.Mul:
		return p.product(e, at)
	case expr.UDiv:
		return p.divide(ir.OpUDiv, x.Arg(e, 0), x.Arg(e, 1), at)
	case expr.AddRec:
		return p.recurrence(e, at)
	case expr.Trunc:
		return p.cast(ir.OpTrunc, p.value(x.Arg(e, 0), at), x.Type(e), at)
	case expr.ZExt:
		return p.zeroExtension(e, at)
	case expr.SExt:
		return p.cast(ir.OpSExt, p.value(x.Arg(e, 0), at), x.Type(e), at)
	case expr.PtrToInt:
		return p.cast(ir.OpPtrToInt, p.value(x.Arg(e, 0), at), x.Type(e), at)
	case expr.ICmp:
		left, right := p.pair(x.Arg(e, 0), x.Arg(e, 1), at)
		return p.emit(instruction{Op: ir.OpICmp, Pred: x.Pred(e), Type: ir.I1}, at, left, right)
	case expr.Select:
		// Both arms are computed. No step can trap, and a select passes on no poison from the arm that it ignores.
		condition := p.value(x.Arg(e, 0), at)
		yes, no := p.pair(x.Arg(e, 1), x.Arg(e, 2), at)
		return p.emit(instruction{Op: ir.OpSelect, Type: p.typeOf(yes)}, at, condition, yes, no)
	case expr.VScale:
		return p.call(ir.VScale, x.Type(e), at)
	case expr.Sqrt:
		return p.squareRoot(e, at)
	case expr.Ctpop:
		return p.call(ir.Ctpop, x.Type(e), at, p.value(x.Arg(e, 0), at))
	case expr.Ctlz, expr.Cttz:
		zeroIsPoison := existing(p.f.ConstBool(false))
		return p.call(intrinsicFor(kind), x.Type(e), at, p.value(x.Arg(e, 0), at), zeroIsPoison)
	}
	return p.minMax(e, at)
}

// squareRoot finds the bits of a root from the top: each is kept if the square stays within the operand. A root whose square
// would wrap, as in a type of odd width, is cut down to the largest whose square does not.
func (p *planner) squareRoot(e expr.Expr, at Position) Operand {
	bits, n := p.x.Bits(e), p.value(p.x.Arg(e, 0), at)
	root := p.constant(apint.Int{}, bits)
	for bit := (bits+1)/2 - 1; bit >= 0 && p.Why == ""; bit-- {
		tried := p.binary(ir.OpOr, root, p.constant(apint.Pow2(bit), bits), at)
		if bits%2 == 1 {
			tried = p.extreme(ir.UMin, tried, p.constant(apint.MaxUnsigned(bits).Sqrt(), bits), p.x.Type(e), at)
		}
		fits := p.emit(instruction{Op: ir.OpICmp, Pred: ir.ULE, Type: ir.I1}, at, p.binary(ir.OpMul, tried, tried, at), n)
		root = p.emit(instruction{Op: ir.OpSelect, Type: p.x.Type(e)}, at, fits, tried, root)
	}
	return root
}

func intrinsicFor(kind expr.Kind) ir.Intrinsic {
	return [...]ir.Intrinsic{
		expr.UMax: ir.UMax, expr.SMax: ir.SMax, expr.UMin: ir.UMin, expr.SMin: ir.SMin, expr.SeqUMin: ir.UMin,
		expr.Ctlz: ir.Ctlz, expr.Cttz: ir.Cttz, expr.Ctpop: ir.Ctpop, expr.VScale: ir.VScale,
	}[kind]
}

// pair lowers two expressions to one type.
func (p *planner) pair(a, b expr.Expr, at Position) (Operand, Operand) {
	first, second := p.value(a, at), p.value(b, at)
	if p.Why != "" {
		return 0, 0
	}
	return first, p.pointerCast(second, p.typeOf(first), at)
}

// minMax folds the operands that are defined first together first, so that those steps can leave the loop. In a
// sequential minimum all but the first are frozen: any value gives 0 after a 0, and otherwise they were not poison.
func (p *planner) minMax(e expr.Expr, at Position) Operand {
	kind := p.x.Kind(e)
	var buffer [8]expr.Expr
	operands := append(buffer[:0], p.x.Args(e)...)
	first := operands[0]
	p.sortByDefinition(operands)
	var result Operand
	for _, operand := range operands {
		next := p.value(operand, at)
		if kind == expr.SeqUMin && operand != first {
			next = p.freezeIfPoison(next, operand, first, at)
		}
		if result == 0 {
			result = next
		} else {
			result = p.extreme(intrinsicFor(kind), result, next, p.x.Type(e), at)
		}
	}
	return result
}

func (p *planner) extreme(id ir.Intrinsic, a, b Operand, t ir.Type, at Position) Operand {
	if p.isConstant(a) {
		a, b = b, a
	}
	switch {
	case t != ir.I1:
		return p.call(id, t, at, a, b)
	case id == ir.UMin || id == ir.SMax:
		return p.binary(ir.OpAnd, a, b, at)
	}
	return p.binary(ir.OpOr, a, b, at)
}

func (p *planner) sortByDefinition(operands []expr.Expr) {
	slices.SortStableFunc(operands, func(a, b expr.Expr) int { return p.x.Latest(a) - p.x.Latest(b) })
}

// zeroExtension masks a wide value where truncating and extending would only restore its width.
func (p *planner) zeroExtension(e expr.Expr, at Position) Operand {
	narrow, bits := p.x.Arg(e, 0), p.x.Bits(e)
	if o := p.known(narrow, at); o != 0 {
		return p.cast(ir.OpZExt, o, p.x.Type(e), at)
	}
	if p.x.Size(narrow) <= maxWalk {
		if wide := p.untruncated(narrow, bits); wide != expr.None {
			return p.binary(ir.OpAnd, p.value(wide, at), p.constant(apint.MaxUnsigned(p.x.Bits(narrow)), bits), at)
		}
	}
	return p.cast(ir.OpZExt, p.value(narrow, at), p.x.Type(e), at)
}

// untruncated returns an expression of the given width whose low bits are e, if e is arithmetic on truncations from
// that width.
func (p *planner) untruncated(e expr.Expr, bits int) expr.Expr {
	x := p.x
	switch x.Kind(e) {
	case expr.Constant:
		return x.SExt(e, bits)
	case expr.Trunc:
		if x.Bits(x.Arg(e, 0)) == bits {
			return x.Arg(e, 0)
		}
	case expr.Add, expr.Mul:
		return p.mapOperands(e, func(operand expr.Expr) expr.Expr { return p.untruncated(operand, bits) })
	}
	return expr.None
}

// mapOperands rebuilds e on converted operands. It gives None if one of them does.
func (p *planner) mapOperands(e expr.Expr, convert func(expr.Expr) expr.Expr) expr.Expr {
	operands := append(make([]expr.Expr, 0, 8), p.x.Args(e)...)
	for i, operand := range operands {
		if operands[i] = convert(operand); operands[i] == expr.None {
			return expr.None
		}
	}
	return p.x.Rebuild(e, operands)
}

func (p *planner) constant(c apint.Int, bits int) Operand {
	return existing(p.f.ConstInt(ir.Int(bits), c))
}

func (p *planner) binary(op ir.Op, a, b Operand, at Position) Operand {
	if p.Why != "" {
		return 0
	}
	if op.IsCommutative() && p.isConstant(a) {
		a, b = b, a
	}
	return p.emit(instruction{Op: op, Type: p.typeOf(a)}, at, a, b)
}

func (p *planner) call(id ir.Intrinsic, t ir.Type, at Position, args ...Operand) Operand {
	return p.emit(instruction{Op: ir.OpCall, Intrinsic: id, Type: t}, at, args...)
}

// cast converts o unless it has type t already.
func (p *planner) cast(op ir.Op, o Operand, t ir.Type, at Position) Operand {
	if p.Why != "" || p.typeOf(o) == t {
		return o
	}
	return p.emit(instruction{Op: op, Type: t}, at, o)
}

func (p *planner) pointerCast(o Operand, t ir.Type, at Position) Operand {
	return p.cast(ir.OpBitCast, o, t, at)
}

func (p *planner) freeze(o Operand, at Position) Operand {
	if p.Why != "" {
		return 0
	}
	return p.emit(instruction{Op: ir.OpFreeze, Type: p.typeOf(o)}, at, o)
}
