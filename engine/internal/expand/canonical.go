package expand

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// canonical computes a recurrence from its loop's counter i, by Newton's series: operand k counts C(i, k) times. That
// is 0 times in the first k iterations, where the recurrence ignores the operand, so one that may be poison is frozen.
func (p *planner) canonical(rec expr.Expr, at Position) Operand {
	x, l, bits := p.x, p.x.Loop(rec), p.x.Bits(rec)
	start, zero := x.Start(rec), x.Int(0, bits)
	if p.wantsIncrement(l) && x.IsAffine(rec, l) && !p.stepAddsPoison(rec, at) {
		travel := p.weighted(p.nextCounter(l, bits, at), x.Step(rec), at)
		if start = x.Start(x.PreInc(rec)); x.IsPointer(rec) {
			return p.gep(ir.I8, p.value(start, at), travel, at)
		}
		return p.plus(start, addend{Operand: travel}, at)
	}
	if start == zero {
		return p.series(rec, at)
	}
	postInc := p.postInc
	p.postInc = false
	defer func() { p.postInc = postInc }()
	travel := x.AddRec(l, append([]expr.Expr{zero}, x.Args(rec)[1:]...)...)
	if x.IsPointer(rec) {
		return p.advance(p.value(start, at), travel, at)
	}
	falls, _ := signAndMagnitude(p.multiplier(x.Step(rec)), bits)
	if falls {
		travel = x.Neg(travel)
	}
	return p.plus(start, addend{p.value(travel, at), falls}, at)
}

// series lowers a recurrence that starts at 0.
func (p *planner) series(rec expr.Expr, at Position) Operand {
	x, l, bits := p.x, p.x.Loop(rec), p.x.Bits(rec)
	var total Operand
	unit := []expr.Expr{x.Int(1, bits)} // the operands of C(i, k)
	for k := 1; k < len(x.Args(rec)); k++ {
		unit = slices.Insert(unit, 0, x.Start(rec))
		if x.Is(x.Arg(rec, k), 0) {
			continue
		}
		choose := x.AddRec(l, unit...)
		times := p.known(choose, at)
		if times == 0 {
			times = p.remember(choose, p.binomial(l, k, bits, at), at)
		}
		if term := p.weighted(times, x.Arg(rec, k), at); total == 0 {
			total = term
		} else {
			total = p.binary(ir.OpAdd, total, term, at)
		}
	}
	return total
}

// weighted multiplies a count, which may be 0, by a step.
func (p *planner) weighted(count Operand, step expr.Expr, at Position) Operand {
	if c, ok := p.x.Constant(step); ok {
		return p.scale(count, c, at)
	}
	return p.binary(ir.OpMul, count, p.freezeIfPoison(p.value(step, at), step, expr.None, at), at)
}

// binomial lowers C(i, k) modulo 2^bits. With k! = 2^twos * odd, the product i(i-1)... needs twos more bits, so that
// shifting them out loses nothing. Dividing by odd is then multiplying by its inverse.
func (p *planner) binomial(l flow.Loop, k, bits int, at Position) Operand {
	if k == 1 {
		return p.counter(l, bits, at)
	}
	twos, odd := expr.SplitFactorial(k, bits)
	wide := bits + twos
	i := p.value(p.x.Counter(l, wide), at)
	product := i
	for j := 1; j < k; j++ {
		product = p.binary(ir.OpMul, product, p.binary(ir.OpAdd, i, p.constant(apint.New(int64(-j)), wide), at), at)
	}
	product = p.binary(ir.OpLShr, product, p.constant(apint.New(int64(twos)), wide), at)
	return p.scale(p.cast(ir.OpTrunc, product, ir.Int(bits), at), odd.Inverse(bits), at)
}

// counter lowers {0,+,1} in some width, from the loop's one counter.
func (p *planner) counter(l flow.Loop, bits int, at Position) Operand {
	switch width := p.counterWidth(l, bits, at); {
	case width > bits:
		return p.cast(ir.OpTrunc, p.counterAt(l, width, at), ir.Int(bits), at)
	case width < bits:
		return p.cast(ir.OpZExt, p.counterAt(l, width, at), ir.Int(bits), at)
	}
	return p.counterAt(l, bits, at)
}

// counterAt returns a phi for {0,+,1} in exactly this width, adding it if need be. All plans share it.
func (p *planner) counterAt(l flow.Loop, bits int, at Position) Operand {
	x, rec := p.x, p.x.Counter(l, bits)
	if o := p.known(rec, at); o != 0 {
		return o
	}
	var use Position
	if slices.Contains(p.Request.PostInc, l) {
		use = at
	}
	incrementAt, ok := p.incrementPosition(l, use)
	if !ok {
		return p.refuse(NoPosition, rec)
	}
	if p.Request.NoPhis {
		return p.refuse(NeedsPhi, rec)
	}
	phi, increment := p.phi(variable{
		rec: rec, start: p.value(x.Start(rec), at), step: p.value(x.Step(rec), at), op: ir.OpAdd,
		flags: p.provedFlags(rec, incrementAt), name: "counter",
	}, incrementAt)
	p.remember(x.PostInc(rec), increment, at)
	return p.remember(rec, phi, at)
}

// nextCounter lowers {1,+,1} from the counter's increment.
func (p *planner) nextCounter(l flow.Loop, bits int, at Position) Operand {
	width := max(bits, p.counterWidth(l, bits, at))
	now := p.counter(l, width, at)
	next := p.known(p.x.PostInc(p.x.Counter(l, width)), at)
	if next == 0 {
		next = p.binary(ir.OpAdd, now, p.constant(apint.New(1), width), at)
	}
	return p.cast(ir.OpTrunc, next, ir.Int(bits), at)
}

// counterWidth picks the counter that serves a width: one of the loop's own, or else one as wide as its widest
// recurrence, so that separate plans agree. A narrower counter serves if it cannot wrap.
func (p *planner) counterWidth(l flow.Loop, bits int, at Position) int {
	serves := func(width int) bool { return width >= bits || p.a.NoWrap(p.x.Counter(l, width)).Has(scev.NUW) }
	loop := &p.indexed().loops[l]
	for _, width := range loop.counterWidths {
		if serves(width) && p.known(p.x.Counter(l, width), at) != 0 {
			return width
		}
	}
	if loop.widest > 0 && serves(loop.widest) {
		return loop.widest
	}
	return bits
}
