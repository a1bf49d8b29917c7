package solver

import "math/bits"

func (s *Solver) findSets() {
	p := s.p
	s.resourceSets = zeroed(s.resourceSets, len(p.Resources))
	for v, id := range p.Variables {
		s.resourceSets[id] = 1 << v
	}
	sets := s.resourceSets
	for id := range p.Resources {
		n := &p.Resources[id].Needs
		sets[id] |= sets[n[0]] | sets[n[1]] | sets[n[2]]
	}
	s.optionSets = zeroed(s.optionSets, len(p.Options))
	for o := range p.Options {
		n := &p.Options[o].Needs
		s.optionSets[o] = sets[n[0]] | sets[n[1]] | sets[n[2]]
	}
}

// A share is the part of a resource's cost that each of those who may need it pays. Since not all of them will, the
// shares of a solution never add up to more than it costs.
type share struct {
	cost   Cost
	users  int32
	latest int32 // the last user counted
}

func (s *Solver) findShares() {
	p := s.p
	s.shares = zeroed(s.shares, len(p.Resources))
	count := func(needs *Needs, user int32) {
		for _, id := range needs {
			if share := &s.shares[id]; share.latest != user {
				share.latest = user
				share.users++
			}
		}
	}
	for u, use := range p.Uses {
		for o := use.First; o < use.End; o++ {
			count(&p.Options[o].Needs, int32(-1-u))
		}
	}
	for id := range p.Resources {
		count(&p.Resources[id].Needs, int32(id))
	}
	for _, id := range p.Variables {
		s.shares[id].users = 0 // the set pays for it
	}
	register := p.registerPrice(1) // the price is convex, so the first register is the cheapest
	for id := 1; id < len(p.Resources); id++ {
		if r, share := &p.Resources[id], &s.shares[id]; share.users != 0 {
			share.cost = (r.Cost + Cost(r.Registers)*register + s.sharesOf(&r.Needs)) / Cost(share.users)
		}
	}
}

func (s *Solver) sharesOf(n *Needs) Cost {
	total := s.shares[n[0]].cost
	if n[1] != n[0] {
		total += s.shares[n[1]].cost
	}
	if n[2] != n[0] && n[2] != n[1] {
		total += s.shares[n[2]].cost
	}
	return total
}

func (s *Solver) findBounds() {
	s.findShares()
	p := s.p
	size := (len(p.Variables) + 1) * len(p.Uses)
	s.bounds, s.later, s.stack = zeroed(s.bounds, size), zeroed(s.later, size), zeroed(s.stack, size)
	for i := range s.bounds {
		s.bounds[i] = impossible
	}
	for u, use := range p.Uses {
		s.stack[u] = impossible
		for o := use.First; o < use.End; o++ {
			entry := &s.stack[u]
			if set := s.optionSets[o]; set != 0 {
				entry = &s.row(s.bounds, bits.Len64(uint64(set))-1)[u]
			}
			*entry = min(*entry, p.Options[o].Cost+s.sharesOf(&p.Options[o].Needs))
		}
	}
	s.prices = s.prices[:0]
	for _, id := range p.Variables {
		r := &p.Resources[id]
		s.prices = append(s.prices, r.Cost+p.registerPrice(r.Registers)+s.sharesOf(&r.Needs))
	}
	copy(s.later, s.bounds)
	for i := size - len(p.Uses) - 1; i >= 0; i-- {
		s.later[i] = min(s.later[i], s.later[i+len(p.Uses)])
	}
}

func (s *Solver) row(table []Cost, i int) []Cost {
	n := len(s.p.Uses)
	return table[i*n : (i+1)*n]
}
