package smt

import (
	"fmt"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// In a proof, memory is a token: a store makes the next one from the last, and a load is an unknown function of it. So
// memory is the same if the same stores are made in the same order. An access is valid if the original makes one like
// it between the same two events, which covers bounds, lifetimes and every promise about aliasing at once.

func (p *induction) global(e *execution, g *ir.Global, name string, bits int) datum {
	d := datum{value{p.applied(name, bits, false), falsehood}, p.appliedToken("the object of " + name)}
	if size, ok := e.f.Module.SizeOf(g); ok {
		object := p.extent(e, d.object, bits)
		p.axioms[p.and(p.equal(object.start, d.number), p.equal(object.size, literal(apint.FromUint64(size))))] = true
	}
	return d
}

func (p *induction) parameter(e *execution, param ir.Value) datum {
	return e.anyDatum(fmt.Sprint("parameter ", e.f.ParamIndex(param)), e.f.Type(param))
}

func (p *induction) extent(_ *execution, object token, bits int) extent {
	at := p.tokenArgument(object)
	e := extent{p.applied("the start of", bits, false, at), p.applied("the size of", bits-1, false, at)}
	p.axioms[p.fits(p.add(e.start, e.size), bits, false)] = true
	return e
}

func (p *induction) address(at datum) argument {
	return p.wordArgument(at.number, maxAddressBits, false)
}

// maxAddressBits is the widest pointer that can be compared.
const maxAddressBits = 64

func (p *induction) load(e *execution, at datum, t ir.Type) datum {
	return e.anyDatum("a load of "+e.typeName(t), t, p.tokenArgument(e.memory), p.address(at))
}

// store lets the replacement store poison wherever the original's store at the same place in the segment does. What it
// really stores refines that, so it is enough to prove the poisoned program right.
func (p *induction) store(e *execution, at, stored datum, t ir.Type) {
	key := "a store of " + e.typeName(t)
	e.choices[key+e.segment]++
	if place := fmt.Sprint(key, e.segment, e.choices[key+e.segment]); e.side == original {
		p.poisoned[place] = p.and(e.running, stored.poison)
	} else if poison, paired := p.poisoned[place]; paired {
		stored.poison = p.or(stored.poison, poison)
	}
	e.memory = p.appliedToken(key, append(e.arguments(stored, t), p.tokenArgument(e.memory), p.address(at))...)
}

func (p *induction) accessible(e *execution, v ir.Value, at datum, size uint64) formula {
	place := []argument{p.tokenArgument(e.world), p.tokenArgument(at.object), p.address(at)}
	valid := p.predicate(fmt.Sprint("valid for ", size), place...)
	if e.f.Op(v) == ir.OpStore {
		valid = p.and(valid, p.predicate(fmt.Sprint("writable for ", size), place...))
	}
	for _, promise := range e.promises(v) {
		valid = p.and(valid, p.predicate(fmt.Sprint(promise, size), append(place, p.tokenArgument(e.memory))...))
	}
	address, t := e.f.Access(v)
	align := e.f.Align(v)
	if align == 0 {
		align = e.f.Module.Layout.Align(t)
	}
	for ; align > 1; align /= 2 {
		valid = p.and(valid, p.predicate(fmt.Sprint("aligned to ", align), p.address(at)))
	}
	if e.side == replacement {
		return valid
	}
	return p.and(valid, e.holds(p.extent(e, at.object, e.bits(address)), at.number, size))
}

func (p *induction) visible(e *execution) []argument { return []argument{p.tokenArgument(e.memory)} }

func (p *induction) happened(_ *execution, _ ir.Value, result datum) datum { return result }

// onEntry reads a leaf of the analysis from memory as it is at the cut.
func (e *execution) onEntry(x *expr.Arena, leaf expr.Expr, address value) value {
	address.number = e.wrap(address.number, maxAddressBits, false)
	return e.strategy.load(e, datum{value: address}, x.Type(leaf)).value
}
