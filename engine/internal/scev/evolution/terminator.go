package evolution

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// terminatorFuel limits the blocks and values that are looked at for one character.
const terminatorFuel = 128

// A terminatorRun follows the rest of an iteration in which a character is 0, down every branch that this leaves open. Like
// the simulator it ignores poison, on which a branch would be undefined.
type terminatorRun struct {
	ev      *Evolution
	l       flow.Loop
	address expr.Expr
	path    []flow.Edge
	fuel    int
}

// LeavesAtZero reports whether an iteration in which a load gives 0 takes no backedge of the load's loop.
func (ev *Evolution) LeavesAtZero(load ir.Value) bool {
	r := terminatorRun{ev: ev, l: ev.G.LoopOfValue(load), address: ev.Operand(load, 0), fuel: terminatorFuel}
	return r.isCharacter(load) && r.leavesFrom(ev.G.BlockOf(load))
}

// isCharacter reports whether a load reads the character, as it was when the loop was entered.
func (r *terminatorRun) isCharacter(load ir.Value) bool {
	ev := r.ev
	return ev.F.Type(load) == ir.I8 && ev.Operand(load, 0) == r.address && ev.G.LoopOfValue(load) == r.l && ev.ReadsAhead(load)
}

func (r *terminatorRun) leavesFrom(b ir.Block) bool {
	g := r.ev.G
	for _, to := range g.Succs(b) {
		edge := flow.Edge{From: b, To: to}
		if !g.InLoop(r.l, to) || r.isClosed(edge) {
			continue
		}
		if r.fuel--; r.fuel < 0 || g.IsHeader(to) || g.OnCycle(to) {
			return false
		}
		r.path = append(r.path, edge)
		if !r.leavesFrom(to) {
			return false
		}
		r.path = r.path[:len(r.path)-1]
	}
	return true
}

// isClosed reports whether an edge is certain not to be taken.
func (r *terminatorRun) isClosed(edge flow.Edge) (closed bool) {
	f, terminator := r.ev.F, r.ev.F.Last(edge.From)
	if cond, yes, no := f.CondBr(terminator); cond != 0 && yes != no {
		r.ev.B.Conjuncts(cond, yes == edge.To, r.l, func(part ir.Value, want bool) {
			value, known := r.operand(part, edge.From)
			closed = closed || known && value.IsZero() == want
		})
		value, known := r.operand(cond, edge.From)
		return closed || known && value.IsZero() == (yes == edge.To)
	}
	if f.Op(terminator) != ir.OpSwitch {
		return false
	}
	tested := f.Arg(terminator, 0)
	value, known := r.operand(tested, edge.From)
	cases, targets := f.Cases(terminator)
	for i, c := range cases {
		if n, _ := f.Int(c); n.Unsigned(r.ev.Width(tested)).Eq(value) {
			return known && targets[i] != edge.To
		}
	}
	return known && f.Targets(terminator)[0] != edge.To
}

func (r *terminatorRun) operand(v ir.Value, b ir.Block) (apint.Int, bool) {
	return r.eval(r.ev.SeenFrom(v, b))
}

func (r *terminatorRun) eval(e expr.Expr) (apint.Int, bool) {
	return r.ev.X.Eval(e, expr.Env{Value: r.value})
}

func (r *terminatorRun) value(v ir.Value) (none apint.Int, known bool) {
	ev, f, b := r.ev, r.ev.F, r.ev.G.BlockOf(v)
	if r.fuel--; r.fuel < 0 || ev.G.LoopOf(b) != r.l || !f.Type(v).IsInt() {
		return none, false
	}
	switch op := f.Op(v); {
	case op == ir.OpPhi:
		if i := slices.IndexFunc(r.path, func(edge flow.Edge) bool { return edge.To == b }); i >= 0 {
			return r.operand(f.Incoming(v, r.path[i].From), r.path[i].From)
		}
	case op == ir.OpLoad && memory.IsPlain(f, v):
		if r.isCharacter(v) {
			return none, true
		}
		return r.lookUp(v)
	case op == ir.OpCall && memory.MapsZeroToZero(f, v):
		c, known := r.operand(f.Arg(v, 0), b)
		return none, known && c.IsZero()
	case op.IsIntBinary():
		left, leftKnown := r.operand(f.Arg(v, 0), b)
		right, rightKnown := r.operand(f.Arg(v, 1), b)
		if leftKnown && rightKnown {
			return foldInteger(op, left, right, ev.Width(v))
		}
	}
	return none, false
}

// lookUp reads a table that never changes.
func (r *terminatorRun) lookUp(load ir.Value) (apint.Int, bool) {
	ev, x := r.ev, r.ev.X
	address := ev.Operand(load, 0)
	offset, known := r.eval(x.Offset(address))
	bytes, small := offset.Uint64()
	switch {
	case !known || !small:
		return offset, false
	case bytes == 0 && memory.ReadsCharacterClass(ev.F, load):
		return apint.New(memory.ClassOfZero), true
	}
	return ev.M.Initial(x.Value(x.Base(address)), bytes, ev.F.Type(load))
}
