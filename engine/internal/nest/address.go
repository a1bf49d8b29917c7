package nest

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// A pointer is base + inside + beyond, modulo the size of the address space.
type pointer struct {
	base   ir.Value
	origin expr.Expr // the leaf that the base is, which another load of an unchanging pointer shares
	inside poly.Poly // what inbounds steps have added to the base: this much has not wrapped
	beyond poly.Poly // what the first other step, and all after it, have added
	left   bool      // there has been such a step
}

func (p pointer) plus(offset poly.Poly, inbounds bool) pointer {
	if p.left = p.left || !inbounds; p.left {
		p.beyond = p.beyond.Add(offset)
	} else {
		p.inside = p.inside.Add(offset)
	}
	return p
}

// An access is a load, a store or an atomic operation, lifted.
type access struct {
	pointer
	*domain
	block ir.Block
	size  apint.Int // in bytes
	bits  int       // of an offset
}

// offset returns the plainest polynomial that is congruent to the access's offset.
func (a access) offset() poly.Poly {
	p, _ := a.inside.Add(a.beyond).Unwrap(a.bits, nil)
	return p.Reduced(a.bits)
}

// access lifts the instruction v, which must have an address.
func (n *Analysis) access(v ir.Value) (access, Reason) {
	b, layout := n.f.BlockOf(v), n.f.Module.Layout
	address, t := n.f.Access(v)
	size := layout.StoreSize(t)
	if why := n.refusal(b); why != "" {
		return access{}, why
	}
	if !n.g.Reachable(b) || size.Scalable || size.Bytes == 0 {
		return access{}, TooComplex
	}
	if _, ok := n.accesses[v]; !ok {
		d := n.running.of(b)
		var p pointer
		n.meter.Run(stepFuel, func() { p = n.lifter(v, d.context()).pointer(address) })
		n.accesses[v] = access{p, d, b, apint.FromUint64(size.Bytes), layout.IndexBits(n.f.Type(address))}
	}
	return n.accesses[v], ""
}

// pointer lifts an address that is not poison. At worst it is its own base.
func (l *lifter) pointer(v ir.Value) pointer {
	f := l.f
	if v = f.StripPointerCasts(v); f.Op(v) == ir.OpGEP && (f.IsConst(v) || l.current(v)) {
		if offset := l.stepOffset(v); !l.failed {
			return l.pointer(f.Arg(v, 0)).plus(offset, f.Flags(v).Has(ir.InBounds))
		}
		l.failed = false
	}
	if f.Op(v) == ir.OpPhi && l.current(v) {
		if increment, ok := l.scev.B.Increment(v, nil); ok && increment.Start != 0 && increment.Flags.Has(ir.InBounds) {
			if offset := l.travelled(v, &increment, true); !l.failed {
				return l.pointer(increment.Start).plus(offset, true)
			}
			l.failed = false
		}
	}
	e := l.scev.OfAt(v, f.BlockOf(l.at))
	if e != expr.None && l.x.Kind(e).IsEntry() {
		return pointer{base: v, origin: e}
	}
	if e == expr.None || l.x.Value(l.x.Base(e)) == 0 || l.x.Value(e) == v {
		return l.ownBase(v)
	}
	offset := l.congruent(l.x.Offset(e))
	if l.failed {
		l.failed = false
		return l.ownBase(v)
	}
	return l.ownBase(f.StripPointerCasts(l.x.Value(l.x.Base(e)))).plus(offset, false)
}

func (n *Analysis) ownBase(v ir.Value) pointer { return pointer{base: v, origin: n.x.Unknown(v)} }

// stepOffset lifts what a getelementptr adds. It reads its indices as signed,
// and one that it has to truncate stays congruent, or if inbounds, unchanged.
func (l *lifter) stepOffset(gep ir.Value) poly.Poly {
	var offset poly.Poly
	for step := range l.f.GEPSteps(gep) {
		index := poly.Int(1)
		if step.Scalable {
			return l.fail()
		} else if step.Index != 0 {
			index = l.value(step.Index, true)
		}
		offset = offset.Add(index.Scale(apint.FromUint64(step.Scale)))
	}
	return l.limited(offset)
}

// A Footprint bounds the bytes that an access touches in one run of a loop. They
// lie from Base + Start up to, but not including, Base + End. Offsets are added
// as the machine adds them, so a congruent formula for the address is enough.
type Footprint struct {
	Base       ir.Value
	Start, End poly.Poly
	Exact      bool // if the access runs at all and the loop is left by an exit, both ends are touched
}

// Footprint bounds the address of the access v over the domain of its block, which lies in l.
func (n *Analysis) Footprint(v ir.Value, l flow.Loop) (p Footprint, why Reason) {
	if !n.meter.Run(questionFuel, func() { p, why = n.footprint(v, l) }) && why != "" {
		why = TooComplex
	}
	return p, why
}

func (n *Analysis) footprint(v ir.Value, l flow.Loop) (Footprint, Reason) {
	a, why := n.access(v)
	if why != "" {
		return Footprint{}, why
	}
	if n.varies(a.origin, l) {
		return Footprint{}, VaryingAddress
	}
	offset, facts := a.offset(), a.known
	data := n.data(facts.AppendVariables(offset.AppendVariables(nil)), l)
	exact := len(data) == 0 && a.loose < n.g.Depth(l)
	vars := n.iterations(n.around(a.block, l))
	if !exact {
		facts = facts.Without(data...).With(a.context().Ceilings(vars)...)
	}
	if plain, possible := facts.Simplify(); possible {
		facts = plain
	}
	vars = append(vars, data...)
	first, hasFirst := facts.Least(offset, vars)
	last, hasLast := facts.Greatest(offset, vars)
	switch {
	case hasFirst && hasLast:
		return Footprint{a.base, first.Poly, last.Add(poly.Const(a.size)), exact && first.Tight && last.Tight}, ""
	case offset.Mentions(data...):
		return Footprint{}, VaryingAddress
	case !exact:
		return Footprint{}, UnknownCount
	case offset.Wraps():
		return Footprint{}, MayWrap
	}
	return Footprint{}, TooComplex
}
