package memory

import "slices"

// An effectSet gathers effects, and makes them coarser in stages when there are too many. The stage that it ends in, and
// so what it allows, does not depend on the order of additions.
type effectSet struct {
	list  []effect
	stage int
}

// add keeps an effect, unless it has no mode.
func (s *effectSet) add(e effect) {
	if e.mode&(reads|writes|frees) == 0 {
		return
	}
	if e = e.coarsened(s.stage); s.has(e) {
		return
	}
	for s.list = append(s.list, e); len(s.list) > maxEffects && s.stage < lastStage; {
		finer := s.list
		s.list, s.stage = nil, s.stage+1
		for _, e := range finer {
			if e = e.coarsened(s.stage); !s.has(e) {
				s.list = append(s.list, e)
			}
		}
	}
}

// has looks at the offset first, by which most effects differ.
func (s *effectSet) has(e effect) bool {
	for i := range s.list {
		if s.list[i].span.lo == e.span.lo && s.list[i] == e {
			return true
		}
	}
	return false
}

// The stages. Reads give up their detail first, since counts depend on writes.
const (
	exactStage = iota
	coarseReads
	noOffsets
	lastStage // only the parameters are told apart
)

// coarsened returns an effect of the given stage that covers e.
func (e effect) coarsened(stage int) effect {
	if stage == exactStage {
		return e
	}
	e.mode &^= moves
	onlyReads := e.mode&(writes|frees) == 0
	if stage >= noOffsets || onlyReads {
		e.span, e.arg = anywhere(), max(e.arg, noArg)
	}
	if stage == lastStage || onlyReads {
		if e.tag = nil; e.kind == variable {
			e.kind, e.global = shared, nil
		}
	}
	return e
}

// seal drops what is covered by a read or write of all shared memory, or by the same effect anywhere in its object.
func (s *effectSet) seal() {
	var covered mode
	var wide effectSet
	for _, e := range s.list {
		if e.span == anywhere() {
			wide.list = append(wide.list, e)
		}
		if e.kind == shared && e.tag == nil && e.mode&leaving == 0 {
			covered |= e.mode
		}
	}
	s.list = slices.Clone(slices.DeleteFunc(s.list, func(e effect) bool {
		widened := e
		if widened.span = anywhere(); e.span != anywhere() && wide.has(widened) {
			return true
		}
		return e.arg < 0 && (e.kind != shared || e.tag != nil || e.mode&leaving != 0) && e.mode&(reads|writes|frees)&^covered == 0
	}))
}
