package solver

import (
	"math/bits"
	"slices"
)

// A selection is the resources acquired so far. It can release the latest ones, which is how an option is priced.
type selection struct {
	held      []bool // by resource
	trail     []ResourceID
	cost      Cost // of the held resources, without their registers
	registers int32
}

func (sel *selection) reset(p *Problem) {
	sel.held = zeroed(sel.held, len(p.Resources))
	sel.held[0] = true
	sel.trail, sel.cost, sel.registers = sel.trail[:0], 0, 0
}

// acquire adds needs and all that they need.
func (sel *selection) acquire(p *Problem, needs *Needs) {
	for next := len(sel.trail); ; next++ {
		for _, id := range needs {
			if !sel.held[id] {
				r := &p.Resources[id]
				sel.held[id], sel.trail = true, append(sel.trail, id)
				sel.cost += r.Cost
				sel.registers += r.Registers
			}
		}
		if next == len(sel.trail) {
			return
		}
		needs = &p.Resources[sel.trail[next]].Needs
	}
}

// release gives up all but the first n resources.
func (sel *selection) release(p *Problem, n int) {
	for _, id := range sel.trail[n:] {
		r := &p.Resources[id]
		sel.held[id] = false
		sel.cost -= r.Cost
		sel.registers -= r.Registers
	}
	sel.trail = sel.trail[:n]
}

func (sel *selection) total(p *Problem) Cost { return sel.cost + p.registerPrice(sel.registers) }

// Needed lists the resources that a solution needs, in increasing order.
func (p *Problem) Needed(s Solution) []ResourceID {
	var sel selection
	sel.reset(p)
	for _, o := range s.Options {
		sel.acquire(p, &p.Options[o].Needs)
	}
	slices.Sort(sel.trail)
	return sel.trail
}

func (s Set) size() int32 { return int32(bits.OnesCount64(uint64(s))) }

// zeroed returns n zero values, in buffer's memory if they fit.
func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// UntouchedRegisters counts the registers that the first options of all uses hold.
func (p *Problem) UntouchedRegisters() int32 {
	var sel selection
	sel.reset(p)
	for _, use := range p.Uses {
		sel.acquire(p, &p.Options[use.First].Needs)
	}
	return sel.registers
}
