package evolution

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// maxSources is how many earlier loads a stored value is compared with.
const maxSources = 4

// A drift follows a place in memory through one iteration, and keeps how far it has come at least in one direction since the
// header. Each store must be an exact step from a load of the place, so a value that is not poison came by exact steps.
type drift struct {
	ev             *Evolution
	signed, rising bool
	loads          []reached
}

type reached struct {
	load ir.Value
	gain apint.Int
}

// Drift is Stride for a counter in memory whose steps differ, as in a parser's r->pos. It returns how far the place that a
// load reads moves at least, in one direction, in each iteration of l, and how far it has moved in this one before the load.
func (ev *Evolution) Drift(load ir.Value, l flow.Loop, signed, rising bool) (each, before apint.Int, ok bool) {
	g, d, uses := ev.G, drift{ev: ev, signed: signed, rising: rising}, ev.M.Uses(load, l)
	if uses == nil {
		return each, before, false
	}
	first := g.Index(g.Header(l))
	onEntry, onExit := make([]apint.Int, len(g.Blocks(l))), make([]apint.Int, len(g.Blocks(l)))
	least := func(blocks []ir.Block, chosen func(ir.Block) bool) (gain apint.Int) {
		blocks = slices.DeleteFunc(slices.Clone(blocks), func(b ir.Block) bool { return !chosen(b) })
		for i, b := range blocks {
			if own := onExit[g.Index(b)-first]; i == 0 || own.Less(gain) {
				gain = own
			}
		}
		return gain
	}
	for i, b := range g.Blocks(l) {
		gain := least(g.Preds(b), func(pred ir.Block) bool { return i > 0 && !g.Dominates(b, pred) })
		for onEntry[i] = gain; len(uses) > 0 && g.BlockOf(uses[0].At) == b; uses = uses[1:] {
			if gain, ok = d.pass(uses[0], gain); !ok {
				return each, before, false
			}
		}
		onExit[i] = gain
	}
	// What holds on entering an inner loop holds in all its iterations if none of them loses ground.
	for inner := g.LastInside(l); inner >= l; inner-- {
		if each = least(g.Latches(inner), func(ir.Block) bool { return true }); each.Less(onEntry[g.Index(g.Header(inner))-first]) {
			return each, before, false
		}
	}
	i := slices.IndexFunc(d.loads, func(r reached) bool { return r.load == load })
	if i < 0 {
		return each, before, false
	}
	return each, d.loads[i].gain, true
}

// pass returns the gain after a use, given the one before it.
func (d *drift) pass(use memory.Use, gain apint.Int) (apint.Int, bool) {
	f := d.ev.F
	switch f.Op(use.At) {
	case ir.OpLoad:
		d.loads = append(d.loads, reached{use.At, gain})
		return gain, true
	case ir.OpStore:
		for _, source := range slices.Backward(d.loads[max(0, len(d.loads)-maxSources):]) {
			if offset, exact := d.ev.OffsetFrom(f.Arg(use.At, 0), source.load, d.signed); exact {
				return source.gain.Add(d.towards(offset)), true
			}
		}
		return gain, false
	}
	exact := use.Exact.Has(ExactFlag(d.signed)) || !d.signed && use.Exact.Has(ir.NUSW)
	return gain.Add(d.towards(apint.Point(apint.New(use.Amount)))), exact
}

func (d *drift) towards(offset apint.Interval) apint.Int {
	if d.rising {
		return offset.Lo
	}
	return offset.Hi.Neg()
}
