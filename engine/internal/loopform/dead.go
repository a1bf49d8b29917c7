package loopform

import "scevscript/engine/internal/ir"

// DeleteDead erases those of the candidates that nothing needs, and then
// whatever only they needed, cycles through phis included. It returns how many
// instructions went. Debug records are salvaged where that is possible.
//
// Candidates may be any values, repeated or erased already. A call costs a
// table over the whole function, so collect them and call it once.
func DeleteDead(f *ir.Func, candidates ...ir.Value) int {
	if len(candidates) == 0 {
		return 0
	}
	s := newSweep(f)
	for _, v := range candidates {
		s.consider(v)
	}
	for i := 0; i < len(s.candidates); i++ {
		for _, arg := range f.Args(s.candidates[i]) {
			s.consider(arg)
			s.uses[arg]++
		}
	}
	for _, v := range s.candidates {
		if f.NumUses(v) > int(s.uses[v]) {
			s.markLive(v)
		}
	}
	return s.erase()
}

// DeleteAllDead is DeleteDead with every instruction as a candidate.
func DeleteAllDead(f *ir.Func) int {
	s := newSweep(f)
	for v := range f.AllInstrs() {
		s.consider(v)
	}
	for v := range f.AllInstrs() {
		if !f.IsRemovable(v) {
			for _, arg := range f.Args(v) {
				s.markLive(arg)
			}
		}
	}
	return s.erase()
}

// A sweep presumes its candidates dead until something else is seen to need them.
type sweep struct {
	f          *ir.Func
	candidates []ir.Value
	dead       []bool
	uses       []int32 // by candidates
	work       []ir.Value
}

func newSweep(f *ir.Func) *sweep {
	return &sweep{f: f, dead: make([]bool, f.NumValues()), uses: make([]int32, f.NumValues())}
}

func (s *sweep) consider(v ir.Value) {
	if !s.dead[v] && s.f.BlockOf(v) != 0 && s.f.IsRemovable(v) {
		s.dead[v] = true
		s.candidates = append(s.candidates, v)
	}
}

// markLive clears v and all that it needs.
func (s *sweep) markLive(v ir.Value) {
	for s.work = append(s.work, v); len(s.work) > 0; {
		v, s.work = s.work[len(s.work)-1], s.work[:len(s.work)-1]
		if s.dead[v] {
			s.dead[v] = false
			s.work = append(s.work, s.f.Args(v)...)
		}
	}
}

// erase removes users before their operands, so that a debug record can be
// rewritten along a whole chain. Phis, which close the cycles, hold nothing back.
func (s *sweep) erase() int {
	f, dead := s.f, s.candidates[:0]
	clear(s.uses)
	for _, v := range s.candidates {
		if s.dead[v] {
			dead = append(dead, v)
			for _, arg := range s.orderedOperands(v) {
				s.uses[arg]++
			}
		}
	}
	for _, v := range dead {
		if s.uses[v] == 0 {
			s.work = append(s.work, v)
		}
	}
	for i := 0; i < len(s.work); i++ {
		f.Erase(s.work[i])
		for _, arg := range s.orderedOperands(s.work[i]) {
			if s.uses[arg]--; s.uses[arg] == 0 && s.dead[arg] {
				s.work = append(s.work, arg)
			}
		}
	}
	for _, v := range dead { // unreachable code may hold cycles without a phi
		f.Erase(v)
	}
	return len(dead)
}

func (s *sweep) orderedOperands(v ir.Value) []ir.Value {
	if s.f.Op(v) == ir.OpPhi {
		return nil
	}
	return s.f.Args(v)
}
