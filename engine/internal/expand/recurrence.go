package expand

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// recurrence lowers an AddRec whose header dominates the position. After the loop it has its last value.
func (p *planner) recurrence(rec expr.Expr, at Position) Operand {
	l := p.x.Loop(rec)
	if p.Request.Mode == LSR {
		if o := p.derive(rec, at); o != 0 {
			return o
		}
	}
	if p.Request.Mode == Canonical || !p.fitsBefore(rec, l) {
		return p.canonical(rec, at)
	}
	return p.literal(rec, at)
}

func (p *planner) wantsIncrement(l flow.Loop) bool {
	return p.postInc && slices.Contains(p.Request.PostInc, l)
}

// A variable describes a new phi and its increment.
type variable struct {
	rec         expr.Expr // what the phi equals
	start, step Operand
	op          ir.Op
	element     ir.Type // what a getelementptr steps over
	flags       ir.Flags
	name        string
	sharing     sharing
}

// literal gives a recurrence its own phi. For a post-increment use the phi runs one iteration behind, so that its
// increment is the recurrence.
func (p *planner) literal(rec expr.Expr, at Position) Operand {
	x, l := p.x, p.x.Loop(rec)
	// Running behind takes the step out of the start and puts it back, which would spread its poison to iteration 0.
	post := p.wantsIncrement(l)
	risky := post && p.stepAddsPoison(rec, p.entry(l))
	post = post && (!risky || x.IsAffine(rec, l))
	var use Position
	if post {
		use = at
	}
	incrementAt, ok := p.incrementPosition(l, use)
	if !ok {
		return p.refuse(NoPosition, rec)
	}
	if p.Request.NoPhis {
		return p.refuse(NeedsPhi, rec)
	}
	var v variable
	switch {
	case !post:
		v = p.recurrenceOperands(rec, incrementAt)
	case risky:
		v = p.frozenBehind(rec, incrementAt)
	default:
		v = p.recurrenceOperands(x.PreInc(rec), incrementAt)
	}
	v.flags = p.provedFlags(v.rec, incrementAt)
	phi, increment := p.phi(v, incrementAt)
	if !post {
		return phi
	}
	return increment
}

func (p *planner) stepAddsPoison(rec expr.Expr, at Position) bool {
	return slices.ContainsFunc(p.x.Args(rec)[1:], func(step expr.Expr) bool { return p.addsPoison(step, p.x.Start(rec), at) })
}

// recurrenceOperands lowers a recurrence's start before its loop. The step goes there too unless it is a recurrence itself.
func (p *planner) recurrenceOperands(rec expr.Expr, incrementAt Position) variable {
	x, l := p.x, p.x.Loop(rec)
	entry, stepAt := p.entry(l), incrementAt
	if x.IsAffine(rec, l) {
		stepAt = entry
	}
	postInc := p.postInc
	p.postInc = false
	v := variable{rec: rec, start: p.value(x.Start(rec), entry), op: ir.OpAdd, name: "iv"}
	if p.Request.Fresh {
		v.sharing = fresh
	}
	step := x.Step(rec)
	if x.IsPointer(rec) && p.Why == "" {
		v.op = ir.OpGEP
		v.element, step = p.inElements(p.typeOf(v.start), step)
		v.start = p.pointTo(v.element, v.start, entry)
	} else if x.Kind(step) == expr.Mul && p.multiplier(step).Is(-1) {
		v.op, step = ir.OpSub, x.Neg(step)
	}
	v.step = p.value(step, stepAt)
	p.postInc = postInc
	return v
}

// frozenBehind describes the variable that runs one iteration behind an affine recurrence, on a frozen step.
func (p *planner) frozenBehind(rec expr.Expr, incrementAt Position) variable {
	entry := p.entry(p.x.Loop(rec))
	v := p.recurrenceOperands(rec, incrementAt)
	v.rec, v.step = p.x.PreInc(rec), p.freeze(v.step, entry)
	switch v.op {
	case ir.OpAdd:
		v.start = p.binary(ir.OpSub, v.start, v.step, entry)
	case ir.OpSub:
		v.start = p.binary(ir.OpAdd, v.start, v.step, entry)
	default:
		back := p.binary(ir.OpSub, p.value(p.x.Int(0, p.x.Bits(rec)), entry), v.step, entry)
		v.start = p.gep(v.element, v.start, back, entry)
	}
	return v
}

// provedFlags returns the flags that hold of the increment of an integer with a constant step, in its last iteration too.
func (p *planner) provedFlags(rec expr.Expr, at Position) ir.Flags {
	var flags ir.Flags
	step := p.x.Step(rec)
	if !p.ProveFlags || p.x.IsPointer(rec) || p.x.Kind(step) != expr.Constant || len(p.frozen) > 0 {
		return 0
	}
	if p.a.Fits(ir.OpAdd, rec, step, false, p.analysed(at)) {
		flags |= ir.NUW
	}
	if p.a.Fits(ir.OpAdd, rec, step, true, p.analysed(at)) {
		flags |= ir.NSW
	}
	return flags
}

// phi emits a variable.
func (p *planner) phi(v variable, incrementAt Position) (phi, increment Operand) {
	if p.Why != "" {
		return 0, 0
	}
	t, header := p.typeOf(v.start), p.g.Header(p.x.Loop(v.rec))
	first := Step{
		instruction: instruction{Op: ir.OpPhi, Type: t, header: header, stepsBy: v.op},
		Args:        [3]Operand{v.start, v.step}, Expr: v.rec, name: v.name, sharing: v.sharing,
	}
	second := Step{instruction: instruction{Op: v.op, Type: t, source: v.element}, sharing: v.sharing}
	if made := p.alreadyMade(&first, incrementAt); made != 0 {
		second.Args = [3]Operand{existing(made), v.step}
		if next := p.alreadyMade(&second, incrementAt); next != 0 {
			return existing(made), existing(next)
		}
	}
	phi = p.emitAt(&first, p.position(p.f.First(header)))
	second.Args, second.closes, second.flags = [3]Operand{phi, v.step}, phi, v.flags
	return phi, p.emitAt(&second, incrementAt)
}

// derive computes an affine recurrence from a phi of its loop that has the same step, or from that phi's increment if
// the use is post-increment. The phi may be wider. It gives none if no phi serves.
func (p *planner) derive(rec expr.Expr, at Position) Operand {
	x, l := p.x, p.x.Loop(rec)
	if !x.IsAffine(rec, l) || !p.mayReuse(rec) {
		return 0
	}
	var best ir.Value
	var gap expr.Expr
	stripped := len(p.strip)
	for _, phi := range p.indexed().loops[l].variables {
		v, distance := p.distanceFrom(phi, rec)
		if distance == expr.None || best != 0 && p.weight(distance) >= p.weight(gap) || p.addsPoison(distance, x.Start(rec), at) {
			continue
		}
		if before := len(p.strip); p.usable(v, rec, at) && (phi.made || p.exact(v, rec, at)) {
			best, gap, p.strip = v, distance, slices.Delete(p.strip, stripped, before)
		}
	}
	switch o := existing(best); {
	case best == 0:
		return 0
	case p.f.Type(best).IsPointer():
		return p.advance(o, gap, at)
	case x.IsPointer(rec):
		return p.gep(ir.I8, p.value(gap, at), p.cast(ir.OpTrunc, o, ir.Int(x.Bits(rec)), at), at)
	default:
		return p.plus(gap, addend{Operand: p.cast(ir.OpTrunc, o, x.Type(rec), at)}, at)
	}
}

// weight orders the distances that derive might add.
func (p *planner) weight(e expr.Expr) int {
	if p.x.Is(e, 0) {
		return 0
	}
	return p.x.Size(e)
}

// distanceFrom returns a phi, or its increment, and the invariant by which rec exceeds it. That is None if there is none.
func (p *planner) distanceFrom(phi loopVariable, rec expr.Expr) (ir.Value, expr.Expr) {
	x, l := p.x, p.x.Loop(rec)
	v, own, bits := phi.value, phi.rec, x.Bits(rec)
	if x.Bits(own) > bits && !x.IsPointer(own) {
		own = x.Trunc(own, bits)
	}
	if p.f.Erased(v) || !x.IsAffine(own, l) || x.Step(own) != x.Step(rec) {
		return 0, expr.None
	}
	if p.wantsIncrement(l) {
		v, own = p.f.Incoming(v, p.g.Latches(l)[0]), x.PostInc(own)
		if phi.made || p.a.Of(v) != x.PostInc(phi.rec) {
			return 0, expr.None
		}
	}
	return v, x.Sub(x.Start(rec), x.Start(own))
}
