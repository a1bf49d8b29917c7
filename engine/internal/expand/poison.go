package expand

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// The analysis says of a value only that it is poison or equals its expression. To use the value for the expression
// takes a proof that it is not poison unless the expression is. A walk looks for one, down the value's operands.

// NotPoison reports whether v is sure not to be poison whenever the instruction before is reached.
func (x *Expander) NotPoison(v, before ir.Value) bool {
	at, ok := x.positionBefore(before)
	x.catchUp()
	return ok && x.notPoison(v, at)
}

func (x *Expander) notPoison(v ir.Value, at Position) bool {
	w := walk{Expander: x, fuel: maxWalk}
	return w.clean(v, at, false)
}

// exact reports whether v still computes what was analysed, and is poison only if e is.
func (p *planner) exact(v ir.Value, e expr.Expr, at Position) bool {
	w := walk{Expander: p.Expander, fuel: maxWalk, exact: true, root: e}
	w.allow(e, flow.NoLoop)
	if !w.clean(v, at, p.DropFlags) {
		return false
	}
	p.strip, p.local = append(p.strip, w.strip.all()...), p.local || w.local
	return true
}

// exactAndDefined reports whether an operand equals its expression e at a position, or with none wherever it exists,
// because nothing in it is poison. What is proved of the expression then holds of the operand.
func (p *planner) exactAndDefined(o Operand, e expr.Expr, at Position) bool {
	w := walk{Expander: p.Expander, fuel: maxWalk, exact: true, frozenIn: e}
	return w.cleanOperand(&p.Plan, o, at)
}

// valueList is a list that lives on the stack. A walk's fuel keeps it from overflowing.
type valueList struct {
	items [maxWalk]ir.Value
	n     int
}

func (s *valueList) all() []ir.Value { return s.items[:s.n] }

func (s *valueList) add(v ir.Value) {
	if s.n < len(s.items) {
		s.items[s.n] = v
		s.n++
	}
}

type walk struct {
	*Expander
	fuel int
	// exact asks also that the value still computes what was analysed.
	exact bool
	root  expr.Expr
	// A new freeze hides poison that an expression has, unless it is a leaf of this one.
	frozenIn expr.Expr

	allowed valueList // leaves whose poison would make root poison too
	assumed valueList // the phis whose entries are being walked
	crossed flow.Loop // the outermost loop whose backedge has been followed
	strip   valueList // instructions that are clean only without their flags
	local   bool      // the proof holds only where its position dominates
}

// allow adds the leaves that e cannot ignore, given that l has taken a backedge.
func (w *walk) allow(e expr.Expr, l flow.Loop) {
	fuel := maxWalk
	w.allowWithin(e, l, &fuel)
}

func (w *walk) allowWithin(e expr.Expr, l flow.Loop, fuel *int) {
	operands := w.x.Args(e)
	switch kind := w.x.Kind(e); {
	case kind == expr.Unknown:
		w.allowed.add(w.x.Value(e))
	case kind == expr.Select, kind == expr.SeqUMin, kind == expr.AddRec && !w.x.IsAffine(e, l):
		operands = operands[:1]
	}
	for _, operand := range operands {
		if *fuel--; *fuel < 0 {
			return
		}
		w.allowWithin(operand, l, fuel)
	}
}

func (w *walk) cleanOperand(p *Plan, o Operand, at Position) bool {
	i, isStep := o.Step()
	if !isStep {
		return w.clean(ir.Value(o), at, false)
	}
	s := &p.Steps[i]
	if w.fuel--; w.fuel < 0 || s.Op == ir.OpFreeze {
		return false
	}
	return !slices.ContainsFunc(s.Operands(), func(arg Operand) bool { return !w.cleanOperand(p, arg, at) })
}

// clean reports whether v is poison at a position only if an allowed leaf is. With mayStrip, only wrapping arithmetic
// lies between v and the root, so the analysis cannot have leant on v's flags and they can go.
func (w *walk) clean(v ir.Value, at Position, mayStrip bool) bool {
	f := w.f
	switch op := f.Op(v); {
	case op != ir.OpFreeze && behaviour.NeverPoison(f, v):
		return true
	case slices.Contains(w.allowed.all(), v) && (w.crossed == flow.NoLoop || !w.g.InLoop(w.crossed, f.BlockOf(v))):
		return true
	case op == ir.OpFreeze:
		return !w.exact || w.g.Position(v) != 0 || w.x.Size(w.frozenIn) <= maxWalk && w.x.Contains(w.frozenIn, w.x.Unknown(v))
	case slices.Contains(w.assumed.all(), v):
		return true
	}
	if w.fuel--; w.fuel < 0 {
		return false
	}
	if at.Block != 0 && !f.IsConst(v) && w.trapsIfPoison(v, at) {
		w.local = true
		return true
	}
	if w.exact && w.history.has(v, changed) {
		return false
	}
	if f.Op(v) == ir.OpPhi {
		return w.cleanPhi(v, mayStrip)
	}
	return w.cleanInstruction(v, at, mayStrip && w.wraps(v))
}

func (w *walk) cleanInstruction(v ir.Value, at Position, mayStrip bool) bool {
	operands, ok := behaviour.PoisonSources(w.f, v)
	if !ok {
		return false
	}
	for i, operand := range operands {
		extended := i > 0 && w.f.Op(v) == ir.OpGEP && w.f.Type(operand).Bits() < w.f.Module.Layout.IndexBits(w.f.Type(v))
		if !w.clean(operand, at, mayStrip && !extended) {
			return false
		}
	}
	switch flags := w.f.Flags(v) & ir.PoisonFlags; {
	case flags == 0 && w.exact && w.history.has(v, stripped):
		return mayStrip
	case flags == 0:
		return true
	case mayStrip && w.f.IsInstr(v):
		w.strip.add(v)
		return true
	default:
		return w.flagsHold(v, flags, at)
	}
}

// cleanPhi argues by induction over a loop's iterations.
func (w *walk) cleanPhi(phi ir.Value, mayStrip bool) bool {
	b := w.f.BlockOf(phi)
	if w.exact && !w.g.IsHeader(b) || w.g.OnCycle(b) {
		return false
	}
	l, assumed, allowed, crossed, local := w.g.LoopOf(b), w.assumed.n, w.allowed.n, w.crossed, w.local
	w.assumed.add(phi)
	ok := true
	for i := 0; ok && i < len(w.f.Args(phi)); i++ {
		from := w.f.Targets(phi)[i]
		if w.g.IsHeader(b) && w.g.InLoop(l, from) {
			w.allow(w.root, l)
			if crossed == flow.NoLoop || w.g.Contains(l, crossed) {
				w.crossed = l
			}
		}
		ok = !w.g.Reachable(from) || w.clean(w.f.Arg(phi, i), w.position(w.f.Last(from)), mayStrip)
		w.allowed.n, w.crossed = allowed, crossed
	}
	w.assumed.n, w.local = assumed, local // whatever is known on an edge into b holds wherever the phi exists
	return ok
}

// wraps reports whether v is arithmetic modulo a power of two.
func (x *Expander) wraps(v ir.Value) bool {
	switch x.f.Op(v) {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc, ir.OpGEP, ir.OpBitCast, ir.OpPtrToInt:
		return true
	}
	return false
}

// flagsHold proves the promises of v's flags from the expressions of its operands, which must be clean.
func (w *walk) flagsHold(v ir.Value, flags ir.Flags, at Position) bool {
	f, a := w.f, w.a
	if !w.exact || w.g.Position(v) == 0 || !f.Type(v).IsInt() || !f.Type(f.Arg(v, 0)).IsInt() {
		return false
	}
	point := v
	if at.Block != 0 && w.g.Contains(w.g.LoopOfValue(v), at.Loop) {
		point, w.local = w.analysed(at), true
	}
	op, left := f.Op(v), a.Of(f.Arg(v, 0))
	switch op {
	case ir.OpZExt:
		return a.RangeAt(left, point).NonNegative()
	case ir.OpOr:
		c, ok := f.Int(f.Arg(v, 1))
		return ok && c.Sign() >= 0 && c.BitLen() <= a.TrailingZeros(left)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		right, bits := a.Of(f.Arg(v, 1)), f.Type(v).Bits()
		if op == ir.OpShl {
			amount, _ := f.Int64(f.Arg(v, 1))
			if int(amount) == bits-1 { // the factor would be read as negative
				return false
			}
			op, right = ir.OpMul, w.x.Const(apint.Pow2(int(amount)), bits)
		}
		return (!flags.Has(ir.NUW) || a.Fits(op, left, right, false, point)) &&
			(!flags.Has(ir.NSW) || a.Fits(op, left, right, true, point))
	}
	return false
}

// certain reports whether the instruction v has run when a position is reached, or runs next.
func (x *Expander) certain(v ir.Value, at Position) bool {
	return v == at.Before || x.g.Available(x.f, v, at.Position)
}

// trapsIfPoison reports whether a poison v has led to undefined behaviour by the time that a position is passed.
func (x *Expander) trapsIfPoison(v ir.Value, at Position) bool {
	return behaviour.TrapsIfPoison(x.f, v, func(user ir.Value) bool { return x.certain(user, at) })
}
