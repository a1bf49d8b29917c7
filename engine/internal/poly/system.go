package poly

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"scevscript/engine/internal/apint"
)

// A system is a set of linear inequalities over integers. It treats each
// product of atoms as an unknown of its own, and forgets any inequality that is
// too large for it. Both only admit more solutions, so what it rules out is impossible.
type system struct {
	columns  [][]*Atom // the product that each unknown stands for; the first is the goal
	rows     []row
	involved []row // scratch for eliminate
	given    int   // rows ever added from outside
	broken   bool  // a row can never hold
}

// A row says that its constant, plus each unknown times its coefficient, is at least zero.
type row struct {
	coefs    [maxColumns]int32
	constant apint.Int
	sources  uint64 // a bit for each given row that it was derived from
}

// setupFuel is what any elimination costs.
const setupFuel = 16

// project bounds goal by eliminating every other unknown from f.
func project(f Facts, goal Poly) Span {
	meter := cmp.Or(goal.meter(), f.meter())
	if !meter.Spend(setupFuel + len(f)) {
		return Span{}
	}
	s := meter.borrow()
	defer meter.giveBack(s)
	s.require(goal.Neg(), 1)
	s.require(goal, -1)
	for _, c := range slices.Backward(f) { // the latest are the likeliest to matter
		if !c.nonZero {
			s.require(c.p, 0)
		}
	}
	for _, atoms := range s.columns {
		if len(atoms) > 1 {
			s.boundProduct(atoms)
		}
	}
	for round, column := 1, s.cheapest(); column > 0 && !s.broken; round, column = round+1, s.cheapest() {
		if s.eliminate(column, round); !meter.Spend(len(s.rows) + len(s.involved)*len(s.involved)/4) {
			return Span{}
		}
	}
	if s.broken {
		return nowhere()
	}
	return s.constantBounds(0)
}

// borrow returns an empty system. Within a run it has the room of an earlier one, since most of its cost is its rows.
func (m *Meter) borrow() *system {
	if m == nil || m.spare == nil {
		return &system{columns: make([][]*Atom, 1, maxColumns), rows: make([]row, 0, 16)}
	}
	s := m.spare
	m.spare, *s = nil, system{columns: s.columns[:1], rows: s.rows[:0], involved: s.involved}
	return s
}

func (m *Meter) giveBack(s *system) {
	if m != nil && m.running {
		m.spare = s
	}
}

// require adds the row p + goalCoef*goal >= 0.
func (s *system) require(p Poly, goalCoef int64) {
	coefs, constant := [maxColumns]int64{goalCoef}, apint.Int{}
	for _, t := range p.terms {
		if len(t.atoms) == 0 {
			constant = t.coef
			continue
		}
		coef, small := t.coef.Int64()
		column, ok := s.column(t.atoms)
		if !small || !ok || coef == math.MinInt64 {
			return
		}
		coefs[column] = coef
	}
	s.given++
	s.add(&coefs, constant, 1<<(s.given%64))
}

// column finds the unknown for a product, or makes it and adds what is known of it.
func (s *system) column(atoms []*Atom) (int, bool) {
	same := func(c []*Atom) bool { return compareMonomials(c, atoms) == 0 }
	if len(atoms) > 1 && !slices.ContainsFunc(s.columns, same) { // the factors come first, for boundProduct
		_, hasFirst := s.column(atoms[:1])
		if _, hasRest := s.column(atoms[1:]); !hasFirst || !hasRest {
			return 0, false
		}
	}
	if i := slices.IndexFunc(s.columns, same); i >= 0 { // the definition of a factor may have brought it in
		return i, true
	}
	i := len(s.columns)
	if i == maxColumns {
		return 0, false
	}
	if s.columns = append(s.columns, atoms); len(atoms) == 1 {
		if atoms[0].always == nil {
			atoms[0].always = atoms[0].definition()
		}
		for _, p := range atoms[0].always {
			s.require(p, 0)
		}
	}
	return i, true
}

// boundProduct multiplies the constant bounds of a product's two factors:
// x >= a and y >= b give (x - a)*(y - b) >= 0, which is linear in x, y and x*y.
func (s *system) boundProduct(atoms []*Atom) {
	bounds := func(part []*Atom) (Span, []Poly) {
		column, _ := s.column(part)
		span := s.constantBounds(column)
		small := span
		_, small.HasLo = constantLimit(span, false)
		_, small.HasHi = constantLimit(span, true)
		return span, small.inequalities(monomial(apint.New(1), part))
	}
	x, aboutX := bounds(atoms[:1])
	y, aboutY := bounds(atoms[1:])
	for _, p := range aboutX {
		for _, q := range aboutY {
			s.require(p.Mul(q), 0)
		}
	}
	product := Between(x.Mul(y.Interval))
	if !x.HasLo || !x.HasHi || !y.HasLo || !y.HasHi {
		product = Span{apint.Point(x.Lo.Mul(y.Lo)), x.HasLo && y.HasLo && x.Lo.Sign() >= 0 && y.Lo.Sign() >= 0, false}
	}
	for _, p := range product.inequalities(monomial(apint.New(1), atoms)) {
		s.require(p, 0)
	}
}

// constantBounds reads off the rows that involve one unknown alone.
func (s *system) constantBounds(column int) Span {
	var span Span
	for _, r := range s.rows {
		coef := r.coefs[column]
		if r.coefs[column] = 0; r.coefs == [maxColumns]int32{} {
			span = span.narrow(apint.New(int64(coef)), r.constant)
		}
	}
	return span
}

// add divides a row by its common factor, which rounds its constant down, and
// keeps it unless a parallel row is as tight.
func (s *system) add(coefs *[maxColumns]int64, constant apint.Int, sources uint64) {
	var common int64
	for _, c := range coefs[:len(s.columns)] {
		for c = max(c, -c); c != 0 && common != 1; {
			common, c = c, common%c
		}
	}
	if common == 0 {
		s.broken = s.broken || constant.Sign() < 0
		return
	}
	r := row{constant: constant, sources: sources}
	for i, c := range coefs[:len(s.columns)] {
		if common > 1 {
			c /= common
		}
		if max(c, -c) > math.MaxInt32 {
			return
		}
		r.coefs[i] = int32(c)
	}
	if common > 1 {
		r.constant = constant.Div(apint.New(common))
	}
	for i := range s.rows {
		if old := &s.rows[i]; old.coefs == r.coefs {
			old.constant = apint.Min(old.constant, r.constant)
			old.sources &= r.sources // it stands for both, so it must survive wherever either would
			return
		}
	}
	if len(s.rows) < maxRows {
		s.rows = append(s.rows, r)
	}
}

// cheapest returns the column to eliminate next, or 0. Elimination loses
// nothing when all the coefficients on one side are 1, so those go first.
func (s *system) cheapest() int {
	var counts, steeps [maxColumns][2]int32
	for i := range s.rows {
		for column, c := range s.rows[i].coefs[:len(s.columns)] {
			if c != 0 {
				side := min(max(c, 0), 1)
				counts[column][side]++
				if c != 1 && c != -1 {
					steeps[column][side] = 1
				}
			}
		}
	}
	best, bestCost := 0, int32(0)
	for column := 1; column < len(s.columns); column++ {
		count, steep := counts[column], steeps[column]
		cost := count[0]*count[1] - count[0] - count[1] + steep[0]*steep[1]*maxRows*maxRows
		if count[0]+count[1] > 0 && (best == 0 || cost < bestCost) {
			best, bestCost = column, cost
		}
	}
	return best
}

// eliminate replaces the rows that involve a column by each lower bound on it
// paired with each upper bound. By Chernikov's rule, a row made in round n from
// more than n+1 given rows follows from the others.
func (s *system) eliminate(column, round int) {
	involved, kept := s.involved[:0], s.rows[:0]
	for i := range s.rows {
		if r := &s.rows[i]; r.coefs[column] == 0 {
			kept = append(kept, *r)
		} else {
			involved = append(involved, *r)
		}
	}
	s.rows, s.involved = kept, involved
	for i := range involved {
		for j := range involved {
			lo, hi := &involved[i], &involved[j]
			loScale, hiScale := -int64(hi.coefs[column]), int64(lo.coefs[column])
			if loScale < 0 || hiScale < 0 || bits.OnesCount64(lo.sources|hi.sources) > round+1 || len(s.rows) == maxRows {
				continue
			}
			var coefs [maxColumns]int64
			for c := range s.columns {
				coefs[c] = int64(lo.coefs[c])*loScale + int64(hi.coefs[c])*hiScale
			}
			s.add(&coefs, lo.constant.Mul(apint.New(loScale)).Add(hi.constant.Mul(apint.New(hiScale))), lo.sources|hi.sources)
		}
	}
}
