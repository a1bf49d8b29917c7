package poly

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"scevscript/engine/internal/apint"
)

// growthFuel is for the few ranges that an order of growth needs.
const growthFuel = 200_000

// maxPower is the highest degree that a power of two is restated as.
const maxPower = 16

// An Order of growth is a sum of sorted products of factors, none outgrown by another.
type Order [][]factor

// A factor is a quantity that grows.
type factor struct {
	text  string
	rank  Rank
	under []string // the factors that are at least as large, as n is beside log(n)
}

// Order returns how s grows with its variables. The value of s is at most a
// constant times that, if each factor stands for its magnitude, or for 1 when
// that is less. A limit that only the width of a type sets does not make it O(1).
func (s Sum) Order(names Names) Order {
	var total Order
	for _, piece := range s {
		cmp.Or(piece.Value.meter(), new(Meter)).Run(growthFuel, func() {
			product := Order{nil}
			for _, factor := range (Piece{piece.When, piece.Value.CancelQuotients()}).factored().factors {
				product = product.times(piece.When.order(factor, names))
			}
			total = total.plus(product)
		})
	}
	return total
}

// Growth writes the order of s, such as "O(n^2 + m)".
func (s Sum) Growth(names Names) string { return s.Order(names).String() }

// Rank returns the rank of the order of s.
func (s Sum) Rank() Rank { return s.Order(func(a *Atom) string { return a.key }).Rank() }

// Rank returns the rank of the order of p.
func (p Poly) Rank() Rank { return Sum{{Value: p}}.Rank() }

// Rank returns that of o's leading term.
func (o Order) Rank() Rank {
	if len(o) == 0 {
		return Rank{}
	}
	return rankOf(o[0])
}

func rankOf(product []factor) (rank Rank) {
	for _, f := range product {
		rank = rank.times(f.rank)
	}
	return rank
}

// String returns text such as "O(n^2 + m)".
func (o Order) String() string { return "O(" + o.text() + ")" }

func (o Order) text() string {
	if len(o) == 0 {
		return "1"
	}
	parts := make([]string, len(o))
	for i, product := range o {
		factors := make([]string, len(product))
		for j, f := range product {
			factors[j] = f.text
		}
		parts[i] = formatProduct(apint.New(1), factors)
	}
	if inside, ok := argumentOf("", parts[0]); ok && len(o) == 1 {
		return inside
	}
	return strings.Join(parts, " + ")
}

// operand writes o so that it can stand beside any operator.
func (o Order) operand() string {
	if len(o) == 1 && len(o[0]) == 1 {
		return o[0][0].text
	}
	return "(" + o.text() + ")"
}

func (o Order) constant() bool { return len(o) == 0 || len(o[0]) == 0 }

// quantity returns the order that is one factor, which each of larger outgrows.
func quantity(text string, rank Rank, larger ...Order) Order {
	f := factor{text: text, rank: rank}
	for _, o := range larger {
		if len(o) == 1 && len(o[0]) == 1 {
			f.under = append(append(f.under, o[0][0].text), o[0][0].under...)
		}
	}
	return Order{{f}}
}

// covers reports whether the product a grows at least as fast as b.
func covers(a, b []factor) bool {
	a = slices.Clone(a)
	for _, f := range b { // the slower factors come last, and may use up what the others left
		i := slices.IndexFunc(a, func(g factor) bool { return g.text == f.text })
		if i < 0 {
			i = slices.IndexFunc(a, func(g factor) bool { return slices.Contains(f.under, g.text) })
		}
		if i < 0 {
			return false
		}
		a = slices.Delete(a, i, i+1)
	}
	return true
}

// isWithin reports whether other grows at least as fast as o, whatever the variables do.
func (o Order) isWithin(other Order) bool { return slices.Clone(other).plus(o).text() == other.text() }

func (o Order) plus(other Order) Order {
	for _, product := range other {
		if !slices.ContainsFunc(o, func(old []factor) bool { return covers(old, product) }) {
			o = slices.DeleteFunc(slices.Clone(o), func(old []factor) bool { return covers(product, old) })
			o = append(o, product)
		}
	}
	slices.SortStableFunc(o, func(a, b []factor) int { return rankOf(b).Compare(rankOf(a)) })
	return o
}

func (o Order) times(other Order) Order {
	var result Order
	for _, a := range o {
		for _, b := range other {
			product := slices.Concat(a, b)
			slices.SortFunc(product, func(f, g factor) int { return cmp.Or(g.rank.Compare(f.rank), strings.Compare(f.text, g.text)) })
			result = result.plus(Order{product})
		}
	}
	return result
}

func (f Facts) order(p Poly, names Names) Order {
	if p.Degree() == 1 {
		if o, ok := f.linearOrder(p, names); ok {
			return o
		}
	}
	total := Order{nil}
	for _, t := range p.terms {
		product := Order{nil}
		for _, a := range t.atoms {
			product = product.times(f.atomOrder(a, names))
		}
		total = total.plus(product)
	}
	return total
}

// linearOrder finds the order of a sum whose terms may cancel.
func (f Facts) linearOrder(p Poly, names Names) (Order, bool) {
	rest, _ := p.splitConstant()
	switch rises := func(t term) bool { return t.coef.Sign() > 0 }; {
	case rest.isDistance(): // end - begin says more than the size of either end
		return quantity(rest.Over(rest.Content()).operand(names), Linear()), true
	case !slices.ContainsFunc(rest.terms, rises): // 100 - n does not grow, if n cannot be negative
		return Order{nil}, f.isSmall(p, true) && f.isSmall(p, false)
	case !slices.ContainsFunc(rest.terms, func(t term) bool { return !rises(t) }):
		return nil, false
	}
	for _, t := range rest.terms {
		a := t.atoms[0]
		others := rest.Sub(monomial(t.coef, t.atoms))
		with := func(value Poly) Poly { return others.Add(value.Scale(t.coef)) }
		if d, ok := a.divisor(); ok { // rounding changes only a constant
			return f.order(with(a.args[0].Over(d)).numerator(), names), true
		}
		if !a.isCases() || len(rest.appendChoices(nil)) > maxSplits {
			continue
		}
		x, y := with(a.args[0]), with(a.args[1])
		if a.isChoice() && (a.kind == minimum) == (t.coef.Sign() > 0) {
			_, bounded := constantLimit(f.Range(rest), false)
			return f.lesserOrder(x, y, bounded, names), true
		}
		return f.order(x, names).plus(f.order(y, names)), true
	}
	return nil, false
}

// isSmall reports whether p has an upper, or a lower, bound that says more than the width of a type.
func (f Facts) isSmall(p Poly, upper bool) bool {
	_, ok := constantLimit(f.Range(p), upper)
	return ok
}

func (p Poly) isDistance() bool {
	return len(p.terms) == 2 && p.Degree() == 1 && p.terms[0].coef.Eq(p.terms[1].coef.Neg()) &&
		p.terms[0].atoms[0].kind == variable && p.terms[1].atoms[0].kind == variable
}

// lesserOrder returns the order of min(p, q). Unless that is bounded from below,
// the smaller operand may be the larger in magnitude.
func (f Facts) lesserOrder(p, q Poly, bounded bool, names Names) Order {
	x, y := f.order(p, names), f.order(q, names)
	if x.constant() {
		x, y, q = y, x, p
	}
	limit, _ := q.Constant()
	switch {
	case !bounded || x.constant():
		return x.plus(y)
	case !y.constant() && x.isWithin(y):
		return x
	case !y.constant() && y.isWithin(x):
		return y
	case !y.constant():
		return quantity("min("+x.text()+", "+y.text()+")", x.Rank().min(y.Rank()), x, y)
	case limit.BitLen() > usefulBits || x.Rank().halves == 0:
		return x // the constant is the largest that the type holds, or the digits of that
	}
	return Order{nil}
}

func (f Facts) atomOrder(a *Atom, names Names) Order {
	switch {
	case a.kind == variable:
		return quantity(a.format(names), Linear())
	case a.kind == minimum:
		return f.lesserOrder(a.args[0], a.args[1], f.isSmall(a.Poly(), false), names)
	case a.kind == maximum && a.args[1].Degree() == 0: // the first operand matters only where it is the larger
		return f.With(a.picks(0)).order(a.args[0], names)
	case a.kind == conditional:
		return f.With(a.picks(0)).order(a.args[0], names).plus(f.With(a.picks(1)).order(a.args[1], names))
	}
	arg := f.order(a.args[0], names)
	switch {
	case a.kind == maximum:
		return arg.plus(f.order(a.args[1], names))
	case arg.constant() || a.isWrap() && a.width <= narrowWidth:
		return Order{nil}
	case a.isWrap():
		return arg
	case a.kind == floor:
		// A divisor shows only if it is as large as its order says.
		if d := a.args[1]; len(d.terms) == 1 && d.Degree() == 1 && d.terms[0].atoms[0].kind == variable {
			return quantity("("+arg.operand()+"/"+d.terms[0].atoms[0].format(names)+")", arg.Rank(), arg)
		}
		return arg
	case a.kind == squareRoot:
		return quantity("sqrt("+arg.text()+")", arg.Rank().root(), arg)
	case a.kind == power:
		if o, ok := f.powerOfDigits(a, names); ok {
			return o
		}
		return quantity(strconv.Itoa(a.width)+"^"+f.exponent(a.args[0], names), Rank{exponential: 1})
	}
	return quantity("log("+arg.text()+")", arg.Rank().logarithm(), arg)
}

// powerOfDigits returns the order of 2^(m*bits(w)), which is at most (2*max(w, 1))^m, and so a polynomial if m is a constant.
func (f Facts) powerOfDigits(a *Atom, names Names) (Order, bool) {
	digits := a.args[0].find(func(a *Atom) bool { return a.kind == bitLength })
	if digits == nil || a.width != 2 {
		return nil, false
	}
	m, rest, linear := a.args[0].Linear(digits)
	w := digits.args[0]
	if !linear || rest.Degree() > 0 {
		return nil, false
	}
	if c, constant := m.Constant(); constant {
		o := Order{nil}
		for i := int64(0); i < maxPower && apint.New(i).Less(c); i++ {
			o = o.times(f.order(w, names))
		}
		return o, !apint.New(maxPower).Less(c)
	}
	if top := w.find((*Atom).isChoice); top != nil && top.kind == maximum && w.Equal(top.Poly()) && (top.args[1].IsZero() || top.args[1].Equal(Int(1))) {
		w = top.args[0] // a factor stands for 1 where it is less
	}
	// Unlike in a power of a constant, the constant term of the exponent has to stay.
	if top := m.find((*Atom).isChoice); top != nil && top.kind == maximum && m.Equal(top.Poly()) && top.args[1].IsZero() {
		m = top.args[0]
	}
	return quantity("(2*"+w.operand(names)+")^"+m.operand(names), Rank{exponential: 1}), true
}

// exponent writes p without its constant term. A constant factor has to stay.
func (f Facts) exponent(p Poly, names Names) string {
	if p = p.Unreduced(); !slices.ContainsFunc(p.WithoutConstant().terms, func(t term) bool { return t.coef.Sign() > 0 }) {
		return "(" + p.Format(names) + ")" // a depth that rises to a limit: 2^(-n) would look small
	}
	if p = p.WithoutConstant(); len(p.terms) == 1 && p.Degree() == 1 && p.terms[0].coef.Is(1) && p.Integral() {
		if a := p.terms[0].atoms[0]; a.kind == maximum && a.args[1].IsZero() {
			return f.exponent(a.args[0], names)
		}
		return p.Format(names)
	}
	return "(" + p.Format(names) + ")"
}

// CancelQuotients returns p with each floor(x/(c*d))*d, in a term that is a product of what is
// never negative, replaced by floor(x/c). That is no smaller.
func (p Poly) CancelQuotients() Poly {
	for _, t := range p.terms {
		if whole := monomial(t.coef, t.atoms); len(t.atoms) > 1 && whole.plainlyNonNegative() {
			if smaller, ok := cancelQuotient(t); ok {
				return p.Add(smaller.Sub(whole).Over(p.denominator())).CancelQuotients()
			}
		}
	}
	return p
}

func cancelQuotient(t term) (Poly, bool) {
	for _, a := range t.atoms {
		if a.kind != floor {
			continue
		}
		d := a.args[1]
		if m := d.find((*Atom).isChoice); m != nil && m.kind == maximum && d.Equal(m.Poly()) && m.args[1].Equal(Int(1)) {
			d = Positive(m.args[0]) // that is no larger, and where it is 0 so is the term
		}
		if len(d.terms) != 1 || d.Degree() == 0 || !d.Integral() {
			continue
		}
		divisor := d.terms[0]
		rest, _ := without(t.atoms, []*Atom{a})
		if rest, ok := without(rest, divisor.atoms); ok {
			return monomial(t.coef, rest).Mul(Positive(Floor(a.args[0], Const(divisor.coef)))), true
		}
	}
	return Poly{}, false
}
