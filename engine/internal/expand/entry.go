package expand

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// An entry leaf is computed at the end of a preheader: that of its own loop, or of an inner one if nothing changes it in
// between. A read there must not be one that the program might not make, so either the memory is known to be readable, or
// the loop's first iteration is certain to make the same read. Failing that, the loop's own instruction may serve.

// strLen names the steps that call strlen.
const strLen = "strlen"

// entryLeaf returns an operand for an entry leaf at a position.
func (p *planner) entryLeaf(e expr.Expr, at Position) Operand {
	if earlier := p.part(e).fact; p.holds(earlier, at) {
		return earlier.operand
	}
	if v := p.reuseMade(e, at); v != 0 && p.mayReuse(e) {
		return existing(v)
	}
	witnesses := p.a.Witnesses(e)
	o := p.early(e, witnesses, at)
	if o == 0 && p.Why == "" {
		i := slices.IndexFunc(witnesses, func(v ir.Value) bool {
			return p.a.Of(v) == e && p.g.Available(p.f, v, at.Position) && !memory.AddsPoison(p.f, v) && (p.Avoid == nil || !p.Avoid(v))
		})
		if i < 0 {
			return p.refuse(UnsafeRead, e)
		}
		o = existing(witnesses[i])
	}
	// It may be a step that is never taken (ignored.go), or undef and read twice (undef.go).
	part := p.part(e)
	mayBeIgnored, readTwice := part.visited&(inRecurrence|inProduct) != 0, part.scan == p.scan && part.reads == 2
	if (mayBeIgnored || readTwice) && !slices.ContainsFunc(witnesses, func(v ir.Value) bool { return p.isDefined(e, v) }) {
		o = p.emitAt(&Step{instruction: instruction{Op: ir.OpFreeze, Type: p.typeOf(o)}, Args: [3]Operand{o}, Expr: e}, p.after(o, at))
	}
	return p.remember(e, o, at)
}

// after returns the position of the step that computes o, or else at.
func (p *planner) after(o Operand, at Position) Position {
	if i, ok := o.Step(); ok && p.Why == "" {
		return p.Steps[i].At
	}
	return at
}

// early computes an entry leaf before a loop, or gives none without refusing.
func (p *planner) early(e expr.Expr, witnesses []ir.Value, at Position) Operand {
	x, l := p.x, p.x.EntryOf(e)
	if before, ok := p.preheader(l, at); ok && p.isHarmless(e) {
		return p.compute(e, 0, before)
	}
	for _, v := range witnesses {
		inner := p.g.LoopOfValue(v)
		before, ok := p.preheader(inner, at)
		if !ok || !p.a.B.Certain(v) {
			continue
		}
		// A scan reads the whole string only if nothing else can end it.
		isScan := x.Kind(e) == expr.StrLen && p.f.Op(v) == ir.OpLoad
		if isScan && p.a.StrictCount(inner).Exact == e || !isScan && (inner == l || p.a.Of(v) == e) {
			return p.compute(e, v, before)
		}
	}
	return 0
}

// preheader returns the last position before l, if l is then certain to be entered and a use can see what stands there.
func (p *planner) preheader(l flow.Loop, use Position) (Position, bool) {
	b := p.g.Preheader(l)
	if b == 0 {
		return Position{}, false
	}
	at := p.position(p.f.Last(b))
	return at, p.dominates(at, use)
}

// isHarmless reports whether an entry leaf can be computed whether or not the program would.
func (p *planner) isHarmless(e expr.Expr) bool {
	x, f := p.x, p.f
	if v := x.Instruction(e); v != 0 {
		divisor, constant := f.Int64(f.Args(v)[len(f.Args(v))-1])
		return f.Op(v).IsIntBinary() && (!f.Op(v).IsDivision() || constant && divisor > 0)
	}
	address := x.Address(e)
	offset, constant := x.Constant(x.Offset(address))
	first, small := offset.Int64()
	base := x.Value(x.Base(address))
	return x.Kind(e) == expr.Load && constant && small && base != 0 && first >= 0 &&
		first <= p.a.M.Extent(base)-int64(f.Module.Layout.StoreSize(x.Type(e)).Bytes)
}

// compute emits an entry leaf at a position where that is safe. The witness, if any, is certain to run.
func (p *planner) compute(e expr.Expr, witness ir.Value, at Position) Operand {
	x, f := p.x, p.f
	s := Step{instruction: instruction{Type: x.Type(e)}, Expr: e, sharing: fresh}
	switch v := x.Instruction(e); x.Kind(e) {
	case expr.Load:
		if s.Op, s.align = ir.OpLoad, 1; witness != 0 {
			s.align = f.Align(witness)
		}
		s.Args[0] = p.pointerTo(x.Type(e), x.Address(e), at)
	case expr.StrLen:
		if !p.MayCall || !memory.CanCallStrLen(f, x.Type(x.Address(e))) || p.mayBeInFunclet(at.Block) {
			return 0
		}
		s.Op, s.name, s.Args[0] = ir.OpCall, strLen, p.pointerTo(ir.I8, x.Address(e), at)
	default:
		if !f.Op(v).IsIntBinary() {
			return 0
		}
		operand := func(i int) Operand { return p.value(p.a.OfAt(f.Arg(v, i), f.BlockOf(v)), at) }
		s.Op, s.Args[0], s.Args[1] = f.Op(v), operand(0), operand(1)
	}
	return p.emitAt(&s, at)
}

// mayBeInFunclet reports whether a call in b might need a funclet bundle, without which it counts as unreachable.
func (p *planner) mayBeInFunclet(b ir.Block) bool {
	for ; b != 0; b = p.g.Idom(b) {
		if op := p.f.Op(p.f.FirstNonPhi(b)); op == ir.OpCatchPad || op == ir.OpCleanupPad {
			return true
		}
	}
	return false
}

func (p *planner) pointerTo(t ir.Type, address expr.Expr, at Position) Operand {
	m := p.f.Module
	return p.pointerCast(p.value(address, at), m.PointerTo(t, m.Types.AddrSpace(p.x.Type(address))), at)
}

// isDefined reports whether the program would be undefined if a witness of an entry leaf were poison on entering its loop.
func (x *Expander) isDefined(e expr.Expr, witness ir.Value) bool {
	return x.g.LoopOfValue(witness) == x.x.EntryOf(e) && x.a.Of(witness) == e && x.a.B.Used(witness) == behaviour.UsedAlways
}

// readsMemory reports whether a step's result depends on more than its operands.
func (s *Step) readsMemory() bool {
	return s.Op == ir.OpLoad || s.Op == ir.OpCall && s.name == strLen
}
