package passes

import (
	"slices"

	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/ssa"
)

// maxPromotionAccesses bounds the loops in which places are promoted, since each is compared with every access.
const maxPromotionAccesses = 250

// A place is memory that a loop can keep in a register, as in
//
//	do r->pos++; while (...)    into    pos = r->pos; do pos++; while (...); r->pos = pos
//
// The loop touches it only by plain loads and stores of one type at one invariant address. Then:
//   - the early load is safe, because some access is certain to run or the address can always be read;
//   - nothing sees the place go stale, because nothing else in the loop may read it, and no call can unwind or end the
//     program unless the place is private;
//   - no exit gains a store that another thread could race with, because a store comes before every exit, or again the
//     place is private.
type place struct {
	loop     flow.Loop
	accesses []ir.Value
	model    ir.Value // a store, whose address is defined before the loop
	align    uint64
}

type promoter struct {
	f      *ir.Func
	g      *flow.Graph
	memory *memory.Function
	runs   *behaviour.Loops
	taken  map[ir.Value]bool
}

// promotePlaces plans on one snapshot, outer loops first, and returns how many places each loop had.
func promotePlaces(u *pass.Unit) []int {
	f, g := u.F, u.Graph()
	p := promoter{f, g, u.Memory(), behaviour.New(f, g), map[ir.Value]bool{}}
	counts := make([]int, g.NumLoops()+1)
	var places []place
	for l := flow.Loop(1); int(l) <= g.NumLoops() && !f.IsCoroutine(); l++ { // after a suspension the frame may be gone
		for _, v := range p.candidates(l) {
			if found, ok := p.placeOf(v, l); ok && u.Allow(g.Header(l), "promoted") {
				places, counts[l] = append(places, found), counts[l]+1
				for _, access := range found.accesses {
					p.taken[access] = true
				}
			}
		}
	}
	slots := make([]ir.Value, len(places))
	for i, found := range places {
		slots[i] = p.moveToSlot(found)
	}
	ssa.PromoteSlots(f, g, slots)
	return counts
}

// candidates returns the stores of l to addresses from before it.
func (p *promoter) candidates(l flow.Loop) (stores []ir.Value) {
	f, accesses := p.f, p.memory.Accesses(l)
	if len(accesses) > maxPromotionAccesses {
		return nil
	}
	for _, v := range accesses {
		if f.Op(v) == ir.OpStore && memory.IsPlain(f, v) && !p.g.InLoop(l, f.BlockOf(f.Arg(v, 1))) {
			stores = append(stores, v)
		}
	}
	hasNoRoom := func(exit ir.Block) bool { _, ok := f.AtStart(exit); return !ok }
	if len(stores) == 0 || !loopform.IsSimple(p.g, l) || len(p.g.Exits(l)) == 0 || slices.ContainsFunc(p.g.ExitBlocks(l), hasNoRoom) {
		return nil
	}
	return stores
}

func (p *promoter) placeOf(store ir.Value, l flow.Loop) (found place, ok bool) {
	f, m := p.f, p.memory
	address, t := f.Access(store)
	if p.taken[store] || t.IsAggregate() || f.Module.Types.IsScalable(t) {
		return found, false
	}
	found = place{loop: l, model: store}
	var others []ir.Value
	for _, v := range m.Accesses(l) {
		if at, moved := f.Access(v); memory.IsPlain(f, v) && moved == t && m.SameAddress(address, at, l) {
			found.accesses = append(found.accesses, v)
		} else {
			others = append(others, v)
		}
	}
	// Each access has metadata of its own, which says nothing of the others.
	for _, own := range found.accesses {
		loc := m.Of(own)
		if p.taken[own] || slices.ContainsFunc(others, func(v ir.Value) bool { return m.MayWrite(v, loc, l) || m.MayRead(v, loc, l) }) {
			return found, false
		}
	}
	if i := slices.IndexFunc(found.accesses, func(v ir.Value) bool { return p.runsOnEntry(v, l) || canLoadEarly(f, m, v) }); i >= 0 {
		found.align = f.Align(found.accesses[i])
		return found, p.isPrivate(address, l) || p.alwaysStored(found) && !p.mayStop(l)
	}
	return found, false
}

func (p *promoter) runsOnEntry(v ir.Value, l flow.Loop) bool {
	return p.g.Contains(outermostCertain(p.f, p.g, p.runs, v), l) && p.runs.Certain(v)
}

// isPrivate reports whether an address is in a stack slot that nothing outside the function knows of while l runs.
func (p *promoter) isPrivate(address ir.Value, l flow.Loop) bool {
	return p.f.Op(p.memory.Object(address)) == ir.OpAlloca && p.memory.IsPrivate(address, p.f.Last(p.g.Latch(l)))
}

func (p *promoter) alwaysStored(found place) bool {
	return !slices.ContainsFunc(p.g.Exits(found.loop), func(exit flow.Edge) bool {
		return !slices.ContainsFunc(found.accesses, func(v ir.Value) bool {
			return p.f.Op(v) == ir.OpStore && p.g.Dominates(p.f.BlockOf(v), exit.From)
		})
	})
}

// mayStop reports whether a run may leave l other than by an exit, or let another thread see its stores.
func (p *promoter) mayStop(l flow.Loop) bool {
	for _, b := range p.g.Blocks(l) {
		for v := range p.f.Instrs(b) {
			if p.f.Effects(v).Any(ir.MayNotContinue | ir.Synchronizes) {
				return true
			}
		}
	}
	return false
}

// moveToSlot has the loop work on a copy of the place in a new stack slot, and returns that.
func (p *promoter) moveToSlot(found place) ir.Value {
	f, m := p.f, p.f.Module
	address, t := f.Access(found.model)
	slot := f.Insert(f.Before(f.First(f.Entry())), ir.Instr{
		Op: ir.OpAlloca, Type: m.PointerTo(t, m.Layout.AllocaSpace), Source: t, Name: f.Hint(address, "promoted"),
	})
	tag := f.Metadata(found.model, "tbaa")
	for _, v := range found.accesses {
		if f.SetArg(v, len(f.Args(v))-1, slot); f.Metadata(v, "tbaa") != tag {
			tag = ""
		}
	}
	transfer := func(at ir.Position, from, to ir.Value) {
		load := f.Insert(at, ir.Instr{Op: ir.OpLoad, Type: t, Args: []ir.Value{from}, Align: found.align, Name: f.Hint(address, "before")})
		store := f.Builder(at).Insert(ir.Instr{Op: ir.OpStore, Type: ir.Void, Args: []ir.Value{load, to}, Align: found.align})
		if to == address && p.alwaysStored(found) { // otherwise the place may hold another type
			f.SetMetadata(store, "tbaa", tag)
		}
	}
	transfer(f.AtEnd(p.g.Preheader(found.loop)), address, slot)
	for _, exit := range p.g.ExitBlocks(found.loop) {
		at, _ := f.AtStart(exit)
		transfer(at, slot, address)
	}
	return slot
}
