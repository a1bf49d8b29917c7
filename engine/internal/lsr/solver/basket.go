package solver

import (
	"math/bits"
	"slices"
)

// A basket is the resources bought so far. It can put back the latest ones, which is how an option is priced.
type basket struct {
	held      []bool // by resource
	trail     []ResourceID
	cost      Cost // of the held resources, without their registers
	registers int32
}

func (b *basket) reset(p *Problem) {
	b.held = zeroed(b.held, len(p.Resources))
	b.held[0] = true
	b.trail, b.cost, b.registers = b.trail[:0], 0, 0
}

// buy adds needs and all that they need.
func (b *basket) buy(p *Problem, needs *Needs) {
	for next := len(b.trail); ; next++ {
		for _, id := range needs {
			if !b.held[id] {
				r := &p.Resources[id]
				b.held[id], b.trail = true, append(b.trail, id)
				b.cost += r.Cost
				b.registers += r.Registers
			}
		}
		if next == len(b.trail) {
			return
		}
		needs = &p.Resources[b.trail[next]].Needs
	}
}

// putBack returns all but the first n resources.
func (b *basket) putBack(p *Problem, n int) {
	for _, id := range b.trail[n:] {
		r := &p.Resources[id]
		b.held[id] = false
		b.cost -= r.Cost
		b.registers -= r.Registers
	}
	b.trail = b.trail[:n]
}

func (b *basket) total(p *Problem) Cost { return b.cost + p.registerPrice(b.registers) }

// Needed lists the resources that a solution needs, in increasing order.
func (p *Problem) Needed(s Solution) []ResourceID {
	var b basket
	b.reset(p)
	for _, o := range s.Options {
		b.buy(p, &p.Options[o].Needs)
	}
	slices.Sort(b.trail)
	return b.trail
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
	var b basket
	b.reset(p)
	for _, use := range p.Uses {
		b.buy(p, &p.Options[use.First].Needs)
	}
	return b.registers
}
