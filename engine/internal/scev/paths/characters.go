package paths

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// A charset has a bit for each value of a byte.
type charset [4]uint64

func anyCharacter() charset { return charset{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)} }

func (set charset) hasZero() bool { return set[0]&1 != 0 }

// A finding is what a path has shown: that a condition has a value, or that a character is in a set.
type finding struct {
	of    term
	holds bool
	among charset
}

// valuesOf returns those that a character may have on the path at hand.
func (s *scanner) valuesOf(character term) charset {
	for _, found := range slices.Backward(s.findings) {
		if found.of == character {
			return found.among
		}
	}
	return anyCharacter()
}

// confine says that a character is in a set, and reports whether it can be.
func (s *scanner) confine(character term, to charset) bool {
	for i, word := range s.valuesOf(character) {
		to[i] &= word
	}
	s.findings = append(s.findings, finding{of: character, among: to})
	return to != charset{}
}

// allowing returns the values of a term's character with which the term may have a value that fits.
func (s *scanner) allowing(t term, fits func(apint.Int) bool) (set charset) {
	s.fuel -= charsetFuel
	for c := range int64(256) {
		if value, known := s.evaluate(t, c); !known || fits(value) {
			set[c/64] |= 1 << (c % 64)
		}
	}
	return set
}

// suppose notes that a condition has a value, and reports whether it can have.
func (s *scanner) suppose(cond term, want bool) bool {
	n := s.nodes[cond]
	is := func(i int, value bool) bool {
		return s.nodes[n.args[i]].kind == literal && s.nodes[n.args[i]].number != 0 == value
	}
	switch {
	case n.kind == literal:
		return n.number != 0 == want
	case n.op == ir.OpXor && is(1, true):
		return s.suppose(n.args[0], !want)
	case n.op == ir.OpAnd && want, n.op == ir.OpOr && !want, n.op == ir.OpSelect && want && is(2, false):
		return s.suppose(n.args[0], want) && s.suppose(n.args[1], want)
	case n.op == ir.OpSelect && !want && is(1, true):
		return s.suppose(n.args[0], want) && s.suppose(n.args[2], want)
	case n.op == ir.OpICmp && n.args[0] == n.args[1]:
		return n.pred.HoldsIfEqual() == want
	case n.op == ir.OpICmp && n.pred.Inverse() < n.pred:
		n.pred = n.pred.Inverse()
		return s.suppose(s.intern(n), !want)
	}
	if i := slices.IndexFunc(s.findings, func(found finding) bool { return found.of == cond }); i >= 0 {
		return s.findings[i].holds == want
	}
	key := finding{of: cond, holds: want}
	if s.findings = append(s.findings, key); s.character[cond] <= 0 {
		return true
	}
	set, known := s.allowed[key]
	if !known {
		set = s.allowing(cond, func(value apint.Int) bool { return value.IsZero() != want })
		s.allowed[key] = set
	}
	return s.confine(s.character[cond], set)
}

// takes notes what going from one block to another shows, and reports whether that can happen.
func (s *scanner) takes(from, to ir.Block) bool {
	f, terminator := s.ev.F, s.ev.F.Last(from)
	if cond, yes, no := f.CondBr(terminator); cond != 0 && yes != no {
		return s.suppose(s.termOf(cond, maxTermDepth), yes == to)
	}
	if f.Op(terminator) != ir.OpSwitch {
		return true
	}
	tested := s.termOf(f.Arg(terminator, 0), maxTermDepth)
	cases, targets := f.Cases(terminator)
	if s.character[tested] <= 0 || len(cases) > maxCases {
		return true
	}
	return s.confine(s.character[tested], s.allowing(tested, func(value apint.Int) bool {
		for i, c := range cases {
			if n, _ := f.Int(c); n.Unsigned(s.ev.Width(c)).Eq(value) {
				return targets[i] == to
			}
		}
		return f.Targets(terminator)[0] == to
	}))
}
