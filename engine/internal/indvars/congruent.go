package indvars

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A counter is a header phi whose increment is one instruction with an invariant second operand.
type counter struct {
	phi, next   ir.Value
	start, step ir.Value
}

// counterOf matches phi against that shape in the function as it is now, wide copies included.
func (s *simplifier) counterOf(l flow.Loop, phi ir.Value) (counter, bool) {
	f := s.f
	if f.NumUses(phi) == 0 {
		return counter{}, false
	}
	c := counter{phi: phi, start: f.Incoming(phi, s.g.Preheader(l)), next: f.Incoming(phi, s.g.Latch(l))}
	op := f.Op(c.next)
	if s.loopOf(c.next) != l || len(f.Args(c.next)) != 2 || op != ir.OpAdd && op != ir.OpSub && op != ir.OpGEP {
		return counter{}, false
	}
	base := f.Arg(c.next, 0)
	if c.step = f.Arg(c.next, 1); op == ir.OpAdd && c.step == phi {
		base, c.step = c.step, base
	}
	return c, base == phi && !s.g.Contains(l, s.loopOf(c.step)) && f.Op(c.start) != ir.OpUndef && f.Op(c.step) != ir.OpUndef
}

// A progression is equal for two counters that are equal in every iteration.
type progression struct {
	start, step expr.Expr
	op          ir.Op
	t, element  ir.Type
}

// mergeCongruent keeps one of each set of equal counters of l, and replaces a counter that is the
// low part of a wider one by a truncation.
func (s *simplifier) mergeCongruent(l flow.Loop) {
	counters := s.counters[:0]
	for phi := range s.f.Phis(s.g.Header(l)) {
		if c, ok := s.counterOf(l, phi); ok && s.of(c.start) != expr.None && s.of(c.step) != expr.None {
			counters = append(counters, c)
		}
	}
	if s.counters = counters; len(counters) < 2 {
		return
	}
	slices.SortStableFunc(counters, func(a, b counter) int { return cmp.Compare(s.f.Type(b.phi).Bits(), s.f.Type(a.phi).Bits()) })
	// For each width, the counters that stay are entered under what their low parts do.
	kept := make(map[progression]counter, len(counters))
	var enteredFor ir.Type
	stay := counters[:0]
	for _, c := range counters {
		if t := s.f.Type(c.phi); t != enteredFor && t.IsInt() {
			enteredFor = t
			for _, wider := range slices.Backward(stay) {
				if s.isRegister(s.f.Type(wider.phi)) {
					kept[s.progression(wider, t)] = wider
				}
			}
		}
		key := s.progression(c, s.f.Type(c.phi))
		keeper, ok := kept[key]
		if !ok || !s.addsNoPoison(l, keeper.start, c.start) || !s.addsNoPoison(l, keeper.step, c.step) || !s.merge(l, keeper, c) {
			kept[key] = c
			stay = append(stay, c)
		}
	}
}

// progression describes the low bits of c that type t holds.
func (s *simplifier) progression(c counter, t ir.Type) progression {
	p := progression{start: s.lowBits(c.start, t), step: s.lowBits(c.step, t), op: s.f.Op(c.next), t: t}
	if p.op == ir.OpGEP {
		p.element = s.f.SourceType(c.next)
	}
	return p
}

func (s *simplifier) lowBits(v ir.Value, t ir.Type) expr.Expr {
	if !t.IsInt() {
		return s.of(v)
	}
	if op := s.f.Op(v); (op == ir.OpSExt || op == ir.OpZExt) && s.f.Type(s.f.Arg(v, 0)) == t {
		v = s.f.Arg(v, 0)
	}
	return s.x.Resize(s.of(v), t.Bits(), false)
}

// addsNoPoison reports whether v, whose low bits have the expression of old, is poison only if old
// is. Equal expressions do not say so: an "or disjoint" has that of a sum.
func (s *simplifier) addsNoPoison(l flow.Loop, v, old ir.Value) bool {
	op := s.f.Op(v)
	extendsOld := (op == ir.OpSExt || op == ir.OpZExt) && s.f.Flags(v) == 0 && s.f.Arg(v, 0) == old
	return v == old || extendsOld || s.expander.NotPoison(v, s.entry(l))
}

// merge replaces the counter old with keeper, unless it reports false. The keeper loses any flag
// that could make it poison while old is not.
func (s *simplifier) merge(l flow.Loop, keeper, old counter) bool {
	f, t := s.f, s.f.Type(old.phi)
	flags := s.provedFlags(l, keeper)
	if f.Type(keeper.phi) == t {
		flags |= f.Flags(keeper.next) & f.Flags(old.next)
	} else if flags != f.Flags(keeper.next) {
		return false // what the flags tell later passes is worth more than one addition
	}
	if !s.allows(l, mergedVariable) {
		return false
	}
	f.SetFlags(keeper.next, flags)
	top, _ := f.AtStart(s.g.Header(l))
	s.replace(old.phi, resize(f.Builder(top), keeper.phi, t, false, f.Hint(old.phi, "narrow")))
	if at := f.Before(old.next); s.g.Available(f, keeper.next, at) {
		s.replace(old.next, resize(f.Builder(at), keeper.next, t, false, f.Hint(old.next, "narrow")))
	}
	s.count(l, mergedVariable)
	return true
}

// provedFlags returns those flags of c's increment that never make it poison.
func (s *simplifier) provedFlags(l flow.Loop, c counter) ir.Flags {
	op, step := s.f.Op(c.next), s.of(c.step)
	if op == ir.OpGEP {
		return 0
	}
	stride := step
	if op == ir.OpSub {
		stride = s.x.Neg(step)
	}
	rec := s.x.AddRec(l, s.of(c.start), stride)
	var proved ir.Flags
	for _, signed := range [...]bool{true, false} {
		if flag := noWrapFlag(signed); s.f.Flags(c.next).Has(flag) && s.a.Fits(op, rec, step, signed, s.known(c.next)) {
			proved |= flag
		}
	}
	return proved
}
