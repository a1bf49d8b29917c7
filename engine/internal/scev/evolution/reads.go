package evolution

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/proof"
)

// What a read finds is, in this order: the initial value of a variable that nothing writes; a recurrence, if a loop around
// it counts in that place; what an earlier store put there or an earlier read found, if nothing can have changed it since;
// or an entry leaf of the outermost loop that leaves it alone.

// A Read is a load, or the measuring of a string, just before an instruction.
type Read struct {
	Kind    expr.Kind // Load or StrLen
	Address expr.Expr
	Type    ir.Type
	Where   memory.Location // holds every byte that it may read
	At      ir.Value
}

// ReadOf returns the read that v is, if it is a plain load or a call of strlen.
func (ev *Evolution) ReadOf(v ir.Value) (Read, bool) {
	f := ev.F
	switch {
	case f.Op(v) == ir.OpLoad && memory.IsPlain(f, v):
		return Read{expr.Load, ev.Operand(v, 0), f.Type(v), ev.M.Of(v), v}, true
	case ev.isStrLen(v):
		return Read{expr.StrLen, ev.Operand(v, 0), f.Type(v), ev.M.Onwards(f.Arg(v, 0)), v}, true
	}
	return Read{}, false
}

func (ev *Evolution) isStrLen(v ir.Value) bool {
	f := ev.F
	return f.Op(v).IsCall() && len(f.CallArgs(v)) == 1 && f.Type(f.Arg(v, 0)).IsPointer() &&
		f.Type(v) == ir.Int(ev.Width(f.Arg(v, 0))) && memory.LibraryName(f, v) == "strlen"
}

// Resolve returns what a read finds, or None.
func (ev *Evolution) Resolve(r Read) expr.Expr {
	e, _ := ev.resolve(r)
	return e
}

// resolve also returns the flags of a counter, on the terms of ValueFlags.
func (ev *Evolution) resolve(r Read) (expr.Expr, proof.Flags) {
	if e := ev.initial(r); e != expr.None {
		return e, 0
	}
	g, own, quiet := ev.G, ev.G.LoopOfValue(r.At), flow.NoLoop
	for l := own; l != flow.NoLoop && ev.X.DefinedBefore(r.Address, l); l = g.Parent(l) {
		if !ev.M.Written(r.Where, l) {
			quiet = l
		} else if e, flags := ev.counted(r, l); e != expr.None {
			return e, flags
		} else {
			break
		}
	}
	switch {
	case quiet != flow.NoLoop:
		return ev.OnEntry(r, quiet), 0
	case r.Kind == expr.StrLen && ev.F.Op(r.At) == ir.OpLoad && own != flow.NoLoop && ev.X.DefinedBefore(r.Address, own) && ev.ReadsAhead(r.At):
		return ev.OnEntry(r, own), 0 // the string that the load scans
	case own != flow.NoLoop && g.Innermost(own) && !ev.X.DefinedBefore(r.Address, own):
		// An element of an array is no loop's bound, and is worth no search.
		if w := ev.M.LastWrite(r.At); ev.F.Op(w) != ir.OpStore || ev.F.Type(ev.F.Arg(w, 0)) != r.Type || ev.Operand(w, 1) != r.Address {
			return expr.None, 0
		}
	}
	return ev.lookBack(r, r.At, flow.NoLoop), 0
}

func (ev *Evolution) initial(r Read) expr.Expr {
	x := ev.X
	base := x.Value(x.Base(r.Address))
	if ev.F.Op(base) != ir.OpGlobal {
		return expr.None
	}
	c, constant := x.Constant(x.Offset(r.Address))
	offset, small := c.Int64()
	switch {
	case !constant || !small || offset < 0:
	case r.Kind == expr.StrLen:
		if text, ok := ev.M.InitialString(base, offset); ok {
			return x.Int(int64(len(text)), r.Type.Bits())
		}
	default:
		if n, ok := ev.M.Initial(base, uint64(offset), r.Type); ok {
			return x.Const(n, r.Type.Bits())
		}
	}
	return expr.None
}

// OnEntry returns what a read would find on entering l, in which its address is invariant.
func (ev *Evolution) OnEntry(r Read, l flow.Loop) expr.Expr {
	if e := ev.lookBack(r, ev.F.First(ev.G.Header(l)), l); e != expr.None {
		return e
	}
	if r.Kind == expr.StrLen {
		return ev.X.StrLen(r.Address, l)
	}
	return ev.X.Load(r.Address, r.Type, l)
}

// lookBack returns the value of the nearest store or read of the same place before an instruction, or None if something
// else may have written there since. The writes of the loop entered do not count.
func (ev *Evolution) lookBack(r Read, from ir.Value, entered flow.Loop) expr.Expr {
	x, f, b := ev.X, ev.F, ev.G.BlockOf(from)
	for event := range ev.M.History(r.Where, from) {
		switch v := event.Value; {
		case event.Kind == memory.Header:
			if l := event.Loop; l != entered && (!x.DefinedBefore(r.Address, l) || ev.M.Written(r.Where, l)) {
				return expr.None
			}
		case event.Kind == memory.Read:
			if !ev.tooEarly(v) && ev.readsSame(v, r) {
				return ev.SeenFrom(v, b)
			}
		case event.Kind == memory.Entry, ev.tooEarly(v), f.Op(v) != ir.OpStore, !memory.IsPlain(f, v), r.Kind != expr.Load:
			return expr.None
		default:
			// Two pointers that differ by a constant may still have been too much for the alias analysis.
			stored, address := f.Arg(v, 0), ev.Operand(v, 1)
			if address == r.Address && f.Type(stored) == r.Type && f.Op(stored) != ir.OpUndef {
				return ev.SeenFrom(stored, b)
			}
			if !ev.apart(address, f.Type(stored), r) {
				return expr.None
			}
		}
	}
	return expr.None
}

// readsSame reports whether v, where it runs, gives what a read would.
func (ev *Evolution) readsSame(v ir.Value, r Read) bool {
	f := ev.F
	switch {
	case f.Type(v) != r.Type:
		return false
	case r.Kind == expr.StrLen:
		return ev.isStrLen(v) && ev.Operand(v, 0) == r.Address
	case f.Op(v) == ir.OpLoad:
		return memory.IsPlain(f, v) && ev.Operand(v, 0) == r.Address && !memory.AddsPoison(f, v)
	case f.Op(v) != ir.OpCall || memory.AddsPoison(f, v):
		return false
	}
	// A getter reads before it writes, and History would have stopped at it if it wrote the place.
	term := ev.M.Result(v)
	return term != nil && term.Exact && ev.restate(term.Args[0], v) == r.Address
}

// apart reports whether a store of type t lies at a constant distance from a load, and does not reach it.
func (ev *Evolution) apart(address expr.Expr, t ir.Type, r Read) bool {
	x, layout := ev.X, ev.F.Module.Layout
	if x.Base(address) != x.Base(r.Address) || layout.StoreSize(t).Scalable {
		return false
	}
	ahead, constant := x.Constant(x.Sub(address, r.Address))
	return constant && ahead.Fits(x.Bits(address)-1, true) && (!ahead.Less(apint.FromUint64(layout.StoreSize(r.Type).Bytes)) ||
		ahead.Add(apint.FromUint64(layout.StoreSize(t).Bytes)).Sign() <= 0)
}

// counted maps a read of a counter that lives in memory: it holds its value on entry, plus one step for each iteration so
// far, plus what this iteration has added. Wrapping changes none of that.
func (ev *Evolution) counted(r Read, l flow.Loop) (expr.Expr, proof.Flags) {
	if r.Kind != expr.Load {
		return expr.None, 0
	}
	if c := ev.M.Counter(r.Where, r.Type, l); c != nil {
		return ev.recurrenceOf(c, r, l)
	}
	return expr.None, 0
}

// Undisturbed returns what a load in l would find if the writes that only might touch it all missed, and those writes.
// The others may count in that place. It gives None if they do anything else.
func (ev *Evolution) Undisturbed(r Read, l flow.Loop) (expr.Expr, []ir.Value) {
	c, others := ev.M.SupposedCounter(r.Where, r.Type, l)
	if c == nil {
		return expr.None, nil
	}
	e, _ := ev.recurrenceOf(c, r, l)
	return e, others
}

func (ev *Evolution) recurrenceOf(c *memory.Counter, r Read, l flow.Loop) (expr.Expr, proof.Flags) {
	x, start, moved := ev.X, ev.OnEntry(r, l), c.At(r.At)
	bits := x.Bits(start)
	amount := func(a memory.Amount) expr.Expr {
		if a.By == 0 {
			return x.Int(a.Constant, bits)
		}
		by := x.Trunc(ev.SeenFrom(a.By, ev.G.BlockOf(a.By)), bits)
		return x.Add(x.Int(a.Constant, bits), x.Scale(by, apint.New(a.Times)))
	}
	step, offset := amount(c.Step), amount(moved)
	if !x.DefinedBefore(step, l) || !x.DefinedBefore(offset, l) {
		return expr.None, 0
	}
	rec := x.Add(x.AddRec(l, start, step), offset)
	// Exact moves are one exact step only if their sum is the step without wrapping, and say something of the value in
	// the first iteration only if it is reached there.
	single := c.Step.By == 0 && apint.New(c.Step.Constant).Fits(bits, true) || c.Step.Constant == 0 && c.Step.Times == 1
	if !single || !x.IsAffine(rec, l) || moved != (memory.Amount{}) && !ev.B.EveryIteration(ev.G.BlockOf(r.At), l) {
		return rec, 0
	}
	return rec, incrementFlags(false, c.Exact, ev.RangeAt(step, ev.Entry(l)), bits)
}
