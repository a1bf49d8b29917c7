package poly

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// Range returns constant bounds on p wherever f holds.
func (f Facts) Range(p Poly) Span {
	if c, ok := p.Constant(); ok {
		return Between(apint.Point(c))
	}
	rest, c := p.splitConstant()
	common := rest.Content()
	if common.IsZero() {
		return Span{}
	}
	// Without its common factor the rest is an integer, so its bounds round inwards.
	s := f.about(p).solve(rest.Over(common), maxSplits)
	if !s.Empty() {
		s.Lo = s.Lo.Mul(common).Add(c).CeilDiv(p.denominator())
		s.Hi = s.Hi.Mul(common).Add(c).Div(p.denominator())
	}
	return s
}

// Impossible reports whether f is shown to hold nowhere.
func (f Facts) Impossible() bool { return len(f) > 0 && f.solve(Poly{}, maxSplits).Empty() }

// solve bounds goal, first taking up to splits minima and maxima apart by cases.
func (f Facts) solve(goal Poly, splits int) Span {
	a := goal.find((*Atom).isChoice)
	if a == nil {
		a = f.find((*Atom).isChoice)
	}
	if a == nil || splits == 0 {
		return newSystem(f, goal).project()
	}
	result := nowhere()
	for i, arg := range a.args {
		if next := goal.Substitute(a, arg); next.Integral() {
			result = result.join(f.Substitute(a, arg).With(a.picks(i)).solve(next, splits-1))
		} else {
			return f.solve(goal, 0)
		}
	}
	return result
}

func nowhere() Span { return Between(apint.Interval{Lo: apint.New(1)}) }

// A system is a set of linear inequalities over integers. It treats each
// product of atoms as an unknown of its own, so it admits every real solution
// and some more: what it rules out is impossible.
type system struct {
	columns [][]*Atom // the product that each unknown stands for
	pending []Poly    // inequalities not yet made into rows
	rows    []row
	broken  bool // a row can never hold
}

// A row says that row[0] + row[1]*goal + the sum of row[2+i]*columns[i] is at least zero.
type row []apint.Int

const goalColumn, firstColumn = 1, 2

func newSystem(f Facts, goal Poly) *system {
	s := &system{}
	s.declare(goal)
	for _, c := range f {
		if !c.nonZero {
			s.require(c.p)
		}
	}
	for i := range s.columns {
		s.boundProduct(s.columns[i])
	}
	for _, p := range s.pending {
		s.add(s.row(p))
	}
	if !goal.IsZero() {
		above, below := s.row(goal.Neg()), s.row(goal)
		above[goalColumn], below[goalColumn] = apint.New(1), apint.New(-1)
		s.add(above)
		s.add(below)
	}
	return s
}

func (s *system) require(p Poly) {
	s.pending = append(s.pending, p)
	s.declare(p)
}

func (s *system) declare(p Poly) {
	for _, t := range p.terms {
		s.declareProduct(t.atoms)
	}
}

func (s *system) declareProduct(atoms []*Atom) {
	if len(atoms) == 0 || s.column(atoms) >= 0 {
		return
	}
	if len(atoms) > 1 { // the factors come first, for boundProduct
		s.declareProduct(atoms[:1])
		s.declareProduct(atoms[1:])
		s.columns = append(s.columns, atoms)
		return
	}
	s.columns = append(s.columns, atoms)
	for _, p := range atoms[0].definition() {
		s.require(p)
	}
}

func (s *system) column(atoms []*Atom) int {
	return slices.IndexFunc(s.columns, func(c []*Atom) bool { return compareMonomials(c, atoms) == 0 })
}

// boundProduct multiplies the constant bounds of a product's two factors:
// x >= a and y >= b give (x - a)*(y - b) >= 0, which is linear in x, y and x*y.
func (s *system) boundProduct(atoms []*Atom) {
	if len(atoms) == 1 {
		return
	}
	one := apint.New(1)
	x, y := s.constantBounds(atoms[:1]), s.constantBounds(atoms[1:])
	for _, p := range x.inequalities(monomial(one, atoms[:1])) {
		for _, q := range y.inequalities(monomial(one, atoms[1:])) {
			s.pending = append(s.pending, p.Mul(q))
		}
	}
	product := Span{x.Mul(y.Interval), true, true}
	if !x.HasLo || !x.HasHi || !y.HasLo || !y.HasHi {
		product = Span{apint.Point(x.Lo.Mul(y.Lo)), x.HasLo && y.HasLo && x.Lo.Sign() >= 0 && y.Lo.Sign() >= 0, false}
	}
	s.pending = append(s.pending, product.inequalities(monomial(one, atoms))...)
}

// constantBounds reads off the inequalities that involve one unknown alone.
func (s *system) constantBounds(atoms []*Atom) Span {
	var span Span
	for _, p := range s.pending {
		if rest, c := p.splitConstant(); len(rest.terms) == 1 && compareMonomials(rest.terms[0].atoms, atoms) == 0 {
			span = span.narrow(rest.terms[0].coef, c)
		}
	}
	return span
}

// narrow keeps the members x of s for which coef*x + c >= 0. The coefficient is not 0.
func (s Span) narrow(coef, c apint.Int) Span {
	if coef.Sign() > 0 {
		if lo := c.Neg().CeilDiv(coef); !s.HasLo || s.Lo.Less(lo) {
			s.Lo, s.HasLo = lo, true
		}
	} else if hi := c.Div(coef.Neg()); !s.HasHi || hi.Less(s.Hi) {
		s.Hi, s.HasHi = hi, true
	}
	return s
}

func (s *system) row(p Poly) row {
	r := make(row, firstColumn+len(s.columns))
	for _, t := range p.terms {
		if len(t.atoms) == 0 {
			r[0] = t.coef
		} else {
			r[firstColumn+s.column(t.atoms)] = t.coef
		}
	}
	return r
}

// add divides r by its common factor, which rounds its constant down, and
// keeps it unless a parallel row is tighter. Forgetting a row is always sound.
func (s *system) add(r row) {
	var common apint.Int
	for _, c := range r[1:] {
		if !c.IsZero() && !common.Is(1) {
			common = apint.GCD(common, c)
		}
	}
	if common.IsZero() {
		s.broken = s.broken || r[0].Sign() < 0
		return
	}
	if !common.Is(1) {
		for i := range r {
			r[i] = r[i].Div(common)
		}
	}
	for _, old := range s.rows {
		if slices.EqualFunc(old[1:], r[1:], apint.Int.Eq) {
			old[0] = apint.Min(old[0], r[0])
			return
		}
	}
	if len(s.rows) < maxRows {
		s.rows = append(s.rows, r)
	}
}

// project eliminates every unknown but the goal, and returns the goal's bounds.
func (s *system) project() Span {
	for column := s.cheapest(); column > 0 && !s.broken; column = s.cheapest() {
		s.eliminate(column)
	}
	if s.broken {
		return nowhere()
	}
	var span Span
	for _, r := range s.rows {
		span = span.narrow(r[goalColumn], r[0])
	}
	if len(s.rows) == 0 && len(s.columns) == 0 {
		return Between(apint.Interval{})
	}
	return span
}

// cheapest returns the column to eliminate next, or 0. Elimination loses
// nothing when all the coefficients on one side are 1, so those go first.
func (s *system) cheapest() int {
	best, bestCost := 0, 0
	for column := firstColumn; column < firstColumn+len(s.columns); column++ {
		var count, steep [2]int
		for _, r := range s.rows {
			if c := r[column]; !c.IsZero() {
				side := (c.Sign() + 1) / 2
				count[side]++
				if !c.Is(1) && !c.Is(-1) {
					steep[side] = 1
				}
			}
		}
		cost := count[0]*count[1] - count[0] - count[1] + steep[0]*steep[1]*maxRows*maxRows
		if count[0]+count[1] > 0 && (best == 0 || cost < bestCost) {
			best, bestCost = column, cost
		}
	}
	return best
}

// eliminate replaces the rows that involve a column by each lower bound on it
// paired with each upper bound.
func (s *system) eliminate(column int) {
	var lower, upper []row
	kept := s.rows[:0]
	for _, r := range s.rows {
		switch r[column].Sign() {
		case 1:
			lower = append(lower, r)
		case -1:
			upper = append(upper, r)
		default:
			kept = append(kept, r)
		}
	}
	s.rows = kept
	for _, lo := range lower {
		for _, hi := range upper {
			if len(s.rows) == maxRows {
				return
			}
			r, loScale, hiScale := make(row, len(lo)), hi[column].Neg(), lo[column]
			for i := range r {
				if !lo[i].IsZero() || !hi[i].IsZero() {
					r[i] = lo[i].Mul(loScale).Add(hi[i].Mul(hiScale))
				}
			}
			s.add(r)
		}
	}
}
