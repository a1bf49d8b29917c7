package nest

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// wideIndex is the narrowest index whose wrapping a Shape takes for an accident
// and looks past. A narrower one is more likely a mask.
const wideIndex = 32

// A Shape reads an access as Base[s0][s1]...: its offset from Base is
// Element * ((s0*Extents[0] + s1)*Extents[1] + ...), modulo 2^Bits.
type Shape struct {
	Base       ir.Value
	Offset     poly.Poly
	Element    apint.Int
	Subscripts []poly.Poly
	Extents    []poly.Poly  // of every dimension but the first
	InRange    bool         // every subscript but the first is shown to lie within its extent
	Strides    []*poly.Poly // for each loop around the access, outermost first; nil if data decides
	Bits       int          // less than the width of an address if an index may wrap
}

// Shape recovers the subscripts of the access v from its strides.
func (n *Analysis) Shape(v ir.Value) (Shape, Reason) {
	a, why := n.access(v)
	if why != "" {
		return Shape{}, why
	}
	loops := n.around(a.block, flow.NoLoop)
	vars := n.iterations(loops)
	s := Shape{Base: a.base, Element: apint.New(1), InRange: true, Bits: a.bits}
	offset := a.offset()
	if bare, bits := offset.Unwrap(wideIndex, vars); bits > 0 && len(vars) > 0 {
		offset, s.Bits = bare, min(bits, a.bits)
	}
	for i, l := range loops {
		s.Strides = append(s.Strides, nil)
		if !n.varies(a.origin, l) && len(n.data(offset.AppendVariables(nil), l)) == 0 && !offset.Hides(vars[i]) {
			stride := offset.Difference(vars[i])
			s.Strides[i] = &stride
		}
	}
	if s.Offset = offset; offset.Integral() {
		s.Element = apint.GCD(offset.Content(), a.size)
	}
	n.meter.Run(questionFuel, func() { s.split(offset.Over(s.Element), vars, a.context()) })
	return s, ""
}

// split peels dimensions off an index, innermost first.
func (s *Shape) split(index poly.Poly, vars []*poly.Atom, facts poly.Facts) {
	for {
		row, found, inRange := innermostRow(index, vars, facts)
		if !found {
			s.Subscripts = slices.Insert(s.Subscripts, 0, index)
			return
		}
		s.Subscripts, s.Extents = slices.Insert(s.Subscripts, 0, row.rest), slices.Insert(s.Extents, 0, row.length)
		index, s.InRange = row.number, s.InRange && inRange
	}
}

// innermostRow prefers a division whose remainder is shown to be in range. A
// runtime stride is evidence of a row even without that; a constant one is not.
func innermostRow(index poly.Poly, vars []*poly.Atom, facts poly.Facts) (best division, found, inRange bool) {
	for _, d := range divisions(index, vars) {
		constant := d.length.Degree() == 0
		if found && d.length.Degree() > best.length.Degree() {
			break
		}
		if constant && !d.rest.Mentions(vars...) {
			continue
		}
		for _, nearby := range d.nearby() {
			if facts.NonNegative(nearby.rest) && facts.Implies(poly.Below(nearby.rest, d.length)) {
				return nearby, true, true
			}
		}
		if !constant && (!found || d.rest.Size() < best.rest.Size()) {
			best, found = d, true
		}
	}
	return best, found, false
}

// A division says that an index is number*length + rest.
type division struct{ number, length, rest poly.Poly }

// nearby returns d, and d with one row moved into or out of the rest, as a[i][n-1-j] needs.
func (d division) nearby() []division {
	return []division{d, {d.number.Plus(-1), d.length, d.rest.Add(d.length)}, {d.number.Plus(1), d.length, d.rest.Sub(d.length)}}
}

// divisions divides an index by each of its strides that could be the length of a row, simplest first.
func divisions(index poly.Poly, vars []*poly.Atom) []division {
	var result []division
	for _, v := range vars {
		stride, _, linear := index.Linear(v)
		if !linear || !index.Integral() || stride.IsZero() || stride.Mentions(vars...) {
			continue
		}
		if c, ok := stride.Constant(); ok {
			number, rest := index.Multiples(c.Abs())
			result = division{number, poly.Const(c.Abs()), rest}.appendTo(result)
			continue
		}
		// A walk along a diagonal has the stride n + 1 in rows of length n.
		for _, length := range []poly.Poly{stride.Primitive(), stride.WithoutConstant().Primitive()} {
			number, rest := index.DivMod(length)
			result = division{number, length, rest}.appendTo(result)
		}
	}
	slices.SortStableFunc(result, func(a, b division) int {
		if a.length.Degree() == 0 && b.length.Degree() == 0 {
			return a.length.Content().Cmp(b.length.Content())
		}
		return cmp.Or(a.length.Degree()-b.length.Degree(), a.length.Size()-b.length.Size())
	})
	return result
}

// appendTo appends d if it is a division in integers, and new.
func (d division) appendTo(list []division) []division {
	same := func(old division) bool { return old.length.Equal(d.length) }
	if !d.number.Integral() || !d.rest.Integral() || d.number.IsZero() || d.length.Equal(poly.Int(1)) || slices.ContainsFunc(list, same) {
		return list
	}
	// A factor that all row numbers share belongs to the length, as in a[i][j][3].
	if common := d.number.Content(); !common.Is(1) {
		list = append(list, division{d.number.Over(common), d.length.Scale(common), d.rest})
	}
	return append(list, d)
}
