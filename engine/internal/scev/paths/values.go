package paths

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

// maxBits is the widest integer that is read.
const maxBits = 128

// Readable reports whether v is an integer, or a pointer that is nothing but its address.
func Readable(ev *evolution.Evolution, v ir.Value) bool {
	t, layout := ev.F.Type(v), ev.F.Module.Layout
	return t.IsInt() && t.Bits() <= maxBits || t.IsPointer() && ev.F.Module.Types.AddrSpace(t) == 0 && layout.PointerBits(t) == ev.Width(v)
}

func (r *Run) readable(v ir.Value) bool { return Readable(r.ev, v) }

// IsSigned guesses from its flags whether the program means v, or the counter that v is, as a signed number.
func IsSigned(ev *evolution.Evolution, v ir.Value) bool {
	f := ev.F
	for range evolution.MaxValueDepth {
		switch op := f.Op(v); op {
		case ir.OpPhi, ir.OpSelect:
			v = f.Arg(v, len(f.Args(v))-1)
		default:
			return op == ir.OpSExt || op == ir.OpAShr || op == ir.OpSDiv || op == ir.OpSRem || op.IsIntBinary() && f.Flags(v).Has(ir.NSW)
		}
	}
	return false
}

func (r *Run) inside(v ir.Value) bool { return r.ev.G.InLoop(r.loop, r.ev.G.BlockOf(v)) }

func (r *Run) siteOf(v ir.Value, u use) site {
	if !r.inside(v) {
		u.iteration = 0
	}
	return site{valueSite, u.iteration, uint32(v)}
}

// read returns the number that v is.
func (r *Run) read(v ir.Value, u use) linear.Form {
	f, bits := r.ev.F, r.ev.Width(v)
	if c, constant := f.Int(v); constant {
		return linear.Constant(c.Wrap(bits, u.signed))
	}
	if op := f.Op(v); op == ir.OpUndef || op == ir.OpPoison || !r.readable(v) || len(r.entries) > maxEntries {
		return r.sys.NewVar(apint.Domain(bits, u.signed))
	}
	return r.remember(r.siteOf(v, u), bits, u, func() linear.Form { return r.translate(v, u) })
}

// remember gives all readings of a site one value. A site that turns out to be defined is read again, for its flags.
func (r *Run) remember(at site, bits int, u use, find func() linear.Form) linear.Form {
	var same, other *entry
	for i := range r.entries {
		if e := &r.entries[i]; e.site == at && e.signed == u.signed {
			same = e
		} else if e.site == at {
			other = e
		}
	}
	var form linear.Form
	switch {
	case same != nil && (same.defined || !u.defined):
		return same.form
	case other != nil && (other.defined || !u.defined):
		form, u.defined = r.reread(other.form, bits, other.signed, u.signed), other.defined
	default:
		r.entries = append(r.entries, entry{}) // so that a long chain of operands meets the limit
		form = find()
	}
	if same != nil {
		r.equate(same.form, form)
	} else if other != nil && u.defined && !other.defined {
		r.equate(other.form, r.reread(form, bits, u.signed, other.signed))
	}
	r.entries = append(r.entries, entry{at, u.signed, u.defined, form})
	return form
}

// wrapped returns the number in a type's range that is congruent to f.
func (r *Run) wrapped(f linear.Form, bits int, signed bool) linear.Form {
	values, ok := r.sys.Interval(f)
	return r.wrappedFrom(f, values, ok, bits, signed)
}

// reread returns the number that f's bits are under a reading.
func (r *Run) reread(f linear.Form, bits int, was, signed bool) linear.Form {
	if was == signed {
		return f
	}
	values, ok := r.sys.Interval(f)
	return r.wrappedFrom(f, values.Meet(apint.Domain(bits, was)), ok, bits, signed)
}

func (r *Run) wrappedFrom(f linear.Form, values apint.Interval, ok bool, bits int, signed bool) linear.Form {
	domain, ok := apint.Domain(bits, signed), ok && !values.Empty()
	fewest, most := values.Lo.Sub(domain.Lo).Shr(bits), values.Hi.Sub(domain.Lo).Shr(bits)
	less := func(turns apint.Int) linear.Form { return f.Shifted(turns.Shl(bits).Neg()) }
	if ok && fewest.Eq(most) {
		return less(fewest)
	}
	result := r.computed(domain, f)
	if more, small := most.Sub(fewest).Int64(); ok && small && more < maxWraps {
		r.offer(choice{kind: arithmetic, about: result, cases: int(more) + 1, take: func(i int) { r.equate(result, less(fewest.Plus(int64(i)))) }})
	}
	return result
}

// Expression returns v's expression, as the loop sees it if v lies outside.
func (r *Run) Expression(v ir.Value) expr.Expr {
	if r.inside(v) {
		return r.ev.SeenFrom(v, r.ev.G.BlockOf(v))
	}
	return r.ev.SeenFrom(v, r.ev.G.Header(r.loop))
}

func (r *Run) translate(v ir.Value, u use) linear.Form {
	ev, f, g := r.ev, r.ev.F, r.ev.G
	if f.Op(v) == ir.OpPhi && g.BlockOf(v) == g.Header(r.loop) {
		return r.headerPhi(v, u)
	}
	if own := !r.inside(v) || g.LoopOfValue(v) == r.loop; own && ev.X.DefinedBefore(r.Expression(v), r.loop) {
		whole := r.atom(r.Expression(v), u)
		if _, constant := whole.Value(); !constant && u.defined && f.IsInstr(v) && r.isExactSum(v) {
			parts, _ := r.compute(v, u)
			r.equate(whole, parts)
		}
		return whole
	}
	switch {
	case r.isJoin(v):
		result := r.opaque(v, u)
		r.offerJoin(v, choice{kind: branch, about: result}, u, func(input ir.Value) { r.equate(result, r.read(input, u)) })
		return result
	case f.Op(v) == ir.OpPhi && r.inside(v):
		return r.innerPhi(v, u)
	case r.inside(v):
		if form, ok := r.compute(v, u); ok {
			return form
		}
	}
	if e := r.Expression(v); g.LoopOfValue(v) == r.loop && ev.X.Value(e) != v {
		if same := ev.X.Value(e); same != 0 {
			return r.read(same, u)
		}
		return r.atom(e, u)
	}
	return r.opaque(v, u)
}

// opaque returns a new variable for v.
func (r *Run) opaque(v ir.Value, u use) linear.Form {
	within := apint.Domain(r.ev.Width(v), u.signed)
	if u.defined && r.inside(v) {
		within = r.ev.RangeAt(r.Expression(v), r.ev.After(v)).View(u.signed)
	}
	return r.sys.NewVar(within)
}

// atom returns the value of an expression that no instruction explains: one that does not change, or what a load reads.
func (r *Run) atom(e expr.Expr, u use) linear.Form {
	ev, x := r.ev, r.ev.X
	if c, constant := x.Constant(e); constant {
		return linear.Constant(c.Wrap(x.Bits(e), u.signed))
	}
	if r.first && u.iteration == 0 && x.IsAffine(e, r.loop) {
		return r.atom(x.Start(e), u)
	}
	if x.DefinedBefore(e, r.loop) {
		u.iteration, u.defined = 0, u.defined || !ev.MayBePoison(e, r.loop)
	}
	return r.remember(site{exprSite, u.iteration, uint32(e)}, x.Bits(e), u, func() linear.Form {
		if u.iteration > 0 && x.IsAffine(e, r.loop) {
			if step, constant := x.Constant(x.Step(e)); constant {
				before := r.atom(e, use{u.iteration - 1, u.signed, u.defined})
				if flags := ev.NoWrap(e); u.defined && flags.ExactIn(u.signed) {
					return before.Shifted(proof.StepUnder(step, flags, u.signed, x.Bits(e)))
				}
				return r.wrapped(before.Shifted(step), x.Bits(e), u.signed)
			}
		}
		if !u.defined {
			return r.sys.NewVar(apint.Domain(x.Bits(e), u.signed))
		}
		return r.sys.NewVar(ev.RangeAt(e, ev.Entry(r.loop)).View(u.signed))
	})
}

func (r *Run) headerPhi(v ir.Value, u use) linear.Form {
	if u.iteration > 0 {
		u.iteration--
		if r.ev.G.Latch(r.loop) != 0 {
			return r.read(r.ev.F.Incoming(v, r.ev.G.Latch(r.loop)), u)
		}
		result := r.sys.NewVar(apint.Domain(r.ev.Width(v), u.signed))
		r.offerJoin(v, choice{kind: branch, about: result}, u, func(input ir.Value) { r.equate(result, r.read(input, u)) })
		return result
	}
	if phi := r.ev.HeaderPhi(v); r.first && phi != nil && phi.First != expr.None {
		if u.defined {
			return r.read(phi.Start, u)
		}
		return r.atom(phi.First, u)
	}
	if !slices.ContainsFunc(r.met, func(t Term) bool { return t.Value == v }) {
		r.met = append(r.met, Term{Value: v, Signed: u.signed})
	}
	result := r.opaque(v, u)
	for _, known := range r.invariants {
		if known.Phi == v && u.defined {
			r.confine(r.reread(result, r.ev.Width(v), u.signed, known.Signed), known.Within)
		}
	}
	return result
}

func (r *Run) isJoin(v ir.Value) bool {
	return r.ev.F.Op(v) == ir.OpPhi && r.inside(v) && !r.ev.G.IsHeader(r.ev.G.BlockOf(v))
}

// offerJoin offers the choice of the predecessor, inside the loop, that a phi's block is reached from.
func (r *Run) offerJoin(phi ir.Value, c choice, u use, receive func(input ir.Value)) {
	g := r.ev.G
	b := g.BlockOf(phi)
	if len(g.Preds(b)) > maxCases {
		return
	}
	preds := slices.DeleteFunc(slices.Clone(g.Preds(b)), func(from ir.Block) bool { return !g.InLoop(r.loop, from) })
	c.at, c.cases = site{joinSite, u.iteration, uint32(b)}, len(preds)
	c.take = func(i int) {
		r.reach(preds[i], u.iteration)
		if r.assumeEdge(preds[i], b, u.iteration); !r.impossible {
			receive(r.ev.F.Incoming(phi, preds[i]))
		}
	}
	r.offer(c)
}

// innerPhi reads a phi of an inner loop's header. It is still its start, or has taken at least one step from there.
func (r *Run) innerPhi(v ir.Value, u use) linear.Form {
	ev, inner := r.ev, r.ev.G.LoopOfValue(v)
	result, start := r.opaque(v, u), ev.B.SoleInput(v, inner, false)
	if !u.defined || start == 0 {
		return result
	}
	step, ok := ev.Stride(&evolution.Phi{Value: v, Next: ev.B.SoleInput(v, inner, true)}, u.signed)
	if !ok || step.Lo.Sign() < 0 && step.Hi.Sign() > 0 {
		return result
	}
	first := r.read(start, u)
	r.sources = append(r.sources, source{result, first})
	moved := result.Minus(first)
	if step.Lo.Sign() < 0 {
		moved, step = moved.Times(-1), step.Neg()
	}
	r.sys.Assume(moved)
	r.offer(choice{kind: branch, at: site{joinSite, u.iteration, uint32(ev.G.BlockOf(v))}, about: result, cases: 2, take: func(i int) {
		if i == 0 {
			r.sys.AssumeEqual(result, first)
		} else {
			r.atLeast(moved, linear.Constant(step.Lo))
		}
	}})
	return result
}
