package memory

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Counter is a place that moves by the same amount in every iteration of a loop, as in r->pos++: each write that may
// touch it writes exactly it, and stores what it held earlier in the iteration plus something invariant.
type Counter struct {
	Step Amount
	// Exact holds those of NSW, NUW, InBounds and NUSW that every move has. Once the counter has broken such a promise, it
	// is poison for good.
	Exact ir.Flags

	m       *Function
	onEntry map[ir.Block]Amount // of the blocks that begin with one other than zero
	after   map[ir.Value]Amount // by write
}

// An Amount is Constant + Times * By, where By is none or does not change in the loop.
type Amount struct {
	Constant, Times int64
	By              ir.Value
}

// A step is an amount, with the flags of the instructions that add it.
type step struct {
	Amount
	exact ir.Flags
}

const (
	exactFlags = ir.NSW | ir.NUW | ir.InBounds | ir.NUSW
	maxStep    = 1 << 40
)

func (a Amount) plus(b Amount) (Amount, bool) {
	sum := Amount{a.Constant + b.Constant, a.Times + b.Times, max(a.By, b.By)}
	return sum, a.By == 0 || b.By == 0 || a.By == b.By
}

// stepOf takes v apart as a load plus a step. The load is none if v is anything else.
func stepOf(f *ir.Func, v ir.Value, invariant func(ir.Value) bool) (load ir.Value, by step) {
	by.exact = exactFlags
	bits := f.Type(v).Bits()
	for range maxDepth {
		from, amount := ir.Value(0), Amount{}
		switch op := f.Op(v); op {
		case ir.OpLoad:
			return v, by
		case ir.OpTrunc, ir.OpZExt, ir.OpSExt: // C counts a short in an int, whose low bits are the same
			if from = f.Arg(v, 0); f.Type(from).Bits() < bits {
				return 0, by
			}
			by.exact = 0
		case ir.OpAdd, ir.OpSub:
			from, amount = operandAndAmount(f, v, invariant)
			if by.exact &= f.Flags(v); op == ir.OpSub || amount.Constant < 0 {
				by.exact &^= ir.NUW
			}
			if amount.Times < 0 || amount.By != 0 && f.Type(v).Bits() != bits {
				by.exact = 0
			}
		case ir.OpGEP:
			offset, variable := f.DecomposeGEP(v, nil)
			if n, small := offset.Int64(); small && len(variable) == 0 {
				from, amount, by.exact = f.Arg(v, 0), Amount{Constant: n}, by.exact&f.Flags(v)&^ir.NUW
			}
		}
		sum, ok := by.plus(amount)
		if from == 0 || !ok || amount.Constant > maxStep || amount.Constant < -maxStep {
			break
		}
		v, by.Amount = from, sum
	}
	return 0, by
}

func operandAndAmount(f *ir.Func, v ir.Value, invariant func(ir.Value) bool) (ir.Value, Amount) {
	from, other, sign := f.Arg(v, 0), f.Arg(v, 1), int64(1)
	if f.Op(v) == ir.OpSub {
		sign = -1
	} else if f.IsConst(from) || !f.IsConst(other) && invariant(from) {
		from, other = other, from
	}
	if n, constant := f.Int64(other); constant && n >= -maxStep {
		return from, Amount{Constant: sign * n}
	}
	if f.IsConst(other) || !invariant(other) {
		return 0, Amount{}
	}
	return from, Amount{Times: sign, By: other}
}

type counterKey struct {
	loc Location
	t   ir.Type
	l   flow.Loop
}

// Counter returns the counter of type t that a location holds in l, or nil.
func (m *Function) Counter(loc Location, t ir.Type, l flow.Loop) *Counter {
	loc.access = 0
	if len(m.inLoop(&m.writes, l)) > maxWrites || !m.isFixedPlace(loc, t, l) {
		return nil
	}
	key := counterKey{loc, t, l}
	c, known := m.counters[key]
	if !known {
		if c = m.findCounter(key); m.counters == nil {
			m.counters = map[counterKey]*Counter{}
		}
		m.counters[key] = c
	}
	return c
}

func (m *Function) findCounter(key counterKey) *Counter {
	var writers []ir.Value
	for _, w := range m.inLoop(&m.writes, key.l) {
		if m.affects(w, &key.loc, key.l, writes) {
			if writers = append(writers, w); m.g.LoopOfValue(w) != key.l || !m.mayMove(w, &key) {
				return nil
			}
		}
	}
	return m.follow(writers, key)
}

// SupposedCounter is Counter if the writes that are not known to write exactly the place all miss it, and returns those
// writes. The step is zero if there are no others.
func (m *Function) SupposedCounter(loc Location, t ir.Type, l flow.Loop) (c *Counter, missing []ir.Value) {
	if len(m.inLoop(&m.writes, l)) > maxWrites {
		return nil, nil
	}
	key, fixed := counterKey{loc, t, l}, m.isFixedPlace(loc, t, l)
	var moving []ir.Value
	for _, w := range m.Writers(loc, l) {
		if fixed && m.g.LoopOfValue(w) == l && m.mayMove(w, &key) {
			moving = append(moving, w)
		} else {
			missing = append(missing, w)
		}
	}
	return m.follow(moving, key), missing
}

func (m *Function) isFixedPlace(loc Location, t ir.Type, l flow.Loop) bool {
	return loc.near.base != 0 && loc.near.hi-loc.near.lo == spanOf(m.f, t).hi && !m.g.Irreducible(l) && m.Invariant(loc.near.base, l)
}

// follow carries the amount that the place has moved since the header through one iteration.
func (m *Function) follow(writers []ir.Value, key counterKey) *Counter {
	g, l := m.g, key.l
	if len(writers) == 0 {
		return &Counter{m: m}
	}
	c := &Counter{m: m, Exact: exactFlags, onEntry: map[ir.Block]Amount{}, after: map[ir.Value]Amount{}}
	onExit := map[ir.Block]Amount{}
	for i, b := range g.Blocks(l) {
		amount, agreed := agreed(onExit, g.Preds(b), func(pred ir.Block) bool { return i > 0 && !g.Dominates(b, pred) })
		if !agreed {
			return nil
		}
		if amount != (Amount{}) {
			c.onEntry[b] = amount
		}
		for ; len(writers) > 0 && g.BlockOf(writers[0]) == b; writers = writers[1:] {
			if amount, agreed = c.pass(writers[0], amount, &key); !agreed {
				return nil
			}
			c.after[writers[0]] = amount
		}
		if amount != (Amount{}) {
			onExit[b] = amount
		}
	}
	var same bool
	if c.Step, same = agreed(onExit, g.Latches(l), func(ir.Block) bool { return true }); !same {
		return nil
	}
	return c
}

// agreed returns the one amount with which the chosen blocks end.
func agreed(onExit map[ir.Block]Amount, blocks []ir.Block, chosen func(ir.Block) bool) (amount Amount, ok bool) {
	first := true
	for _, b := range blocks {
		if chosen(b) {
			if !first && onExit[b] != amount {
				return amount, false
			}
			amount, first = onExit[b], false
		}
	}
	return amount, true
}

// mayMove reports whether all that w does to the place is to write exactly it.
func (m *Function) mayMove(w ir.Value, key *counterKey) bool {
	isStore := m.f.Op(w) == ir.OpStore && IsPlain(m.f, w) && m.f.Type(m.f.Arg(w, 0)) == key.t
	if !isStore && (m.f.Op(w) != ir.OpCall || m.summaryAt(w).moves == nil) {
		return false
	}
	return !m.touches(w, writes, func(loc Location, e effect) bool {
		return m.overlap(&key.loc, &loc, key.l, true) && (!isStore && e.mode&moves == 0 || !m.samePlace(&key.loc, &loc, key.l))
	})
}

// samePlace reports whether b is the very bytes of a, which has a fixed size and does not change in l.
func (m *Function) samePlace(a, b *Location, l flow.Loop) bool {
	if b.near.base == 0 {
		return a.far.base == 0 && a.global == b.global && a.far.span == b.far.span && a.far.hi-a.far.lo == a.near.hi-a.near.lo
	}
	return a.near.span == b.near.span && m.congruent(a.near.base, b.near.base, l, maxDepth)
}

// pass returns the amount after a write, given the one before it.
func (c *Counter) pass(w ir.Value, before Amount, key *counterKey) (Amount, bool) {
	m, f := c.m, c.m.f
	if f.Op(w) == ir.OpCall {
		by, ok := m.movedBy(w, key)
		before.Constant, c.Exact = before.Constant+by.Constant, c.Exact&by.exact
		return before, ok
	}
	load, by := stepOf(f, f.Arg(w, 0), func(v ir.Value) bool { return m.Invariant(v, key.l) })
	if load == 0 || !IsPlain(f, load) || f.Type(load) != key.t || m.g.LoopOfValue(load) != key.l {
		return before, false
	}
	if loc := m.Of(load); !m.samePlace(&key.loc, &loc, key.l) {
		return before, false
	}
	c.Exact &= by.exact
	return c.At(load).plus(by.Amount)
}

// movedBy returns what a call that mayMove the place adds to it.
func (m *Function) movedBy(call ir.Value, key *counterKey) (by step, ok bool) {
	by.exact = exactFlags
	for _, mv := range m.summaryAt(call).moves {
		if loc, real := m.locate(call, mv.effect); mv.mode != 0 && real && m.samePlace(&key.loc, &loc, key.l) {
			if by.Constant, by.exact = by.Constant+mv.Constant, by.exact&mv.exact; mv.t != key.t {
				return by, false
			}
		}
	}
	return by, true
}

// A Use is a plain load or store of exactly some place, or a call that adds Amount to it with the flags Exact.
type Use struct {
	At     ir.Value
	Amount int64
	Exact  ir.Flags
}

// Uses returns those of the place that a load reads, at any depth in l and in the graph's order. It gives nil unless the
// place is fixed and nothing else may write it.
func (m *Function) Uses(load ir.Value, l flow.Loop) (uses []Use) {
	key := counterKey{m.Of(load), m.f.Type(load), l}
	if key.loc.access = 0; len(m.Accesses(l)) > maxWrites || !m.isFixedPlace(key.loc, key.t, l) {
		return nil
	}
	for _, v := range m.Accesses(l) {
		switch {
		case m.f.Op(v) == ir.OpLoad && IsPlain(m.f, v):
			if loc := m.Of(v); m.f.Type(v) == key.t && m.samePlace(&key.loc, &loc, l) {
				uses = append(uses, Use{At: v})
			}
		case !m.affects(v, &key.loc, l, writes):
		case !m.mayMove(v, &key):
			return nil
		case m.f.Op(v) == ir.OpStore:
			uses = append(uses, Use{At: v})
		default:
			by, ok := m.movedBy(v, &key)
			if !ok {
				return nil
			}
			uses = append(uses, Use{v, by.Constant, by.exact})
		}
	}
	return uses
}

// At returns how far the counter has moved in this iteration, just before an instruction of the loop.
func (c *Counter) At(v ir.Value) Amount {
	g := c.m.g
	for _, w := range slices.Backward(c.m.inBlock(&c.m.writes, g.BlockOf(v))) {
		if amount, moved := c.after[w]; moved && g.Position(w) < g.Position(v) {
			return amount
		}
	}
	return c.onEntry[g.BlockOf(v)]
}
