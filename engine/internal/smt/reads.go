package smt

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// The model of one function knows this much of memory: it stays the same throughout a loop that writes nothing. A load
// there is an unknown function of its address, and so is the leaf for what a load reads on entering the loop.

// quietLoop returns the outermost loop around l, or l itself, that neither writes nor synchronises, or NoLoop.
func quietLoop(f *ir.Func, g *flow.Graph, l flow.Loop) flow.Loop {
	quiet := flow.NoLoop
	for ; l != flow.NoLoop; l = g.Parent(l) {
		for _, b := range g.Blocks(l) {
			for v := range f.Instrs(b) {
				if f.Effects(v).Any(ir.Writes|ir.Synchronizes) || f.Flags(v).Has(ir.Atomic) || f.Op(v) == ir.OpAlloca {
					return quiet
				}
			}
		}
		quiet = l
	}
	return quiet
}

// read returns what an address holds in a quiet loop. It is poison if the address is, or cannot be read.
func (m *model) read(quiet flow.Loop, address value, t ir.Type) value {
	name, bits := "a load of "+m.f.Module.Types.String(t)+" in "+m.f.BlockRef(m.g.Header(quiet)), widthOfType(m.f, t)
	if m.repeated != flow.NoLoop && !m.g.Contains(quiet, m.repeated) { // it is entered anew, after writes
		name += " again"
	}
	at := m.wordArgument(address.number, maxAddressBits, false)
	return value{m.applied(name, bits, t.IsInt() && bits > 1, at), m.or(address.poison, m.predicate("poison: "+name, at))}
}

func (m *model) load(v ir.Value) value {
	address, t := m.f.Access(v)
	l := m.g.LoopOfValue(v)
	if _, known := m.quiet[l]; !known {
		m.quiet[l] = quietLoop(m.f, m.g, l)
	}
	if m.quiet[l] == flow.NoLoop || m.bits(address) != maxAddressBits {
		return m.anyValue(v)
	}
	loaded := m.read(m.quiet[l], m.of(address), t)
	if m.f.Metadata(v, "align") != "" { // a promise that has no rule may add poison
		loaded.poison = m.or(loaded.poison, m.unknownTruth(m.f.Ref(v)+" is misaligned"))
	}
	return loaded
}

func (s *state) entryLoad(leaf expr.Expr) value {
	address := s.eval(s.x.Address(leaf))
	if s.surroundings != nil {
		return s.onEntry(s.x, leaf, address)
	}
	return s.model.read(quietLoop(s.f, s.g, s.x.EntryOf(leaf)), address, s.x.Type(leaf))
}

// unmodelledRead says why an entry leaf in e cannot be stated in the model of one function, or returns "".
func unmodelledRead(f *ir.Func, g *flow.Graph, x *expr.Arena, e expr.Expr) (why string) {
	if e == expr.None {
		return ""
	}
	x.Entries(e, func(leaf expr.Expr) {
		switch {
		case x.Kind(leaf) == expr.StrLen:
			why = "it rests on the length of a string"
		case x.Kind(leaf) == expr.Hoisted:
			why = "it rests on a value that the loop computes, and that is the same each time"
		case quietLoop(f, g, x.EntryOf(leaf)) == flow.NoLoop || x.Bits(x.Address(leaf)) != maxAddressBits:
			why = "it rests on what the writes in a loop leave alone"
		}
	})
	return why
}
