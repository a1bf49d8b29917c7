package poly

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
)

// Growth writes the order of s as its variables grow, such as "O(n^2 + m)".
// The value of s is at most a constant times that, if each factor stands for
// its magnitude, or for 1 when that is less.
func (s Sum) Growth(names Names) string {
	var total order
	for _, piece := range s {
		product := order{nil}
		for _, factor := range piece.factored().factors {
			product = product.times(piece.When.order(factor, names))
		}
		total = total.plus(product)
	}
	return "O(" + total.String() + ")"
}

// An order is a sum of sorted products of factors, none outgrown by another.
type order [][]factor

// A factor is a quantity, or its logarithm.
type factor struct {
	logarithm bool
	text      string
}

func (f factor) String() string {
	if f.logarithm {
		return "log(" + f.text + ")"
	}
	return f.text
}

func (o order) String() string {
	if len(o) == 0 {
		return "1"
	}
	parts := make([]string, len(o))
	for i, product := range o {
		factors := make([]string, len(product))
		for j, f := range product {
			factors[j] = f.String()
		}
		parts[i] = formatProduct(apint.New(1), factors)
	}
	if only := parts[0]; len(o) == 1 && len(o[0]) == 1 && strings.HasPrefix(only, "(") {
		return only[1 : len(only)-1]
	}
	return strings.Join(parts, " + ")
}

func (o order) constant() bool { return len(o) == 0 || len(o[0]) == 0 }

// covers reports whether the product a grows at least as fast as b.
func covers(a, b []factor) bool {
	a = slices.Clone(a)
	for _, f := range b { // logarithms come last, and may use up what the others left
		i := slices.Index(a, f)
		if i < 0 {
			i = slices.Index(a, factor{text: f.text})
		}
		if i < 0 {
			return false
		}
		a = slices.Delete(a, i, i+1)
	}
	return true
}

func (o order) plus(other order) order {
	for _, product := range other {
		if !slices.ContainsFunc(o, func(old []factor) bool { return covers(old, product) }) {
			o = slices.DeleteFunc(slices.Clone(o), func(old []factor) bool { return covers(product, old) })
			o = append(o, product)
		}
	}
	slices.SortStableFunc(o, func(a, b []factor) int { return len(b) - len(a) })
	return o
}

func (o order) times(other order) order {
	var result order
	for _, a := range o {
		for _, b := range other {
			product := slices.Concat(a, b)
			slices.SortFunc(product, compareFactors)
			result = result.plus(order{product})
		}
	}
	return result
}

func compareFactors(f, g factor) int {
	switch {
	case f.logarithm == g.logarithm:
		return strings.Compare(f.text, g.text)
	case f.logarithm:
		return 1
	}
	return -1
}

func (f Facts) order(p Poly, names Names) order {
	// A distance such as end - begin says more than the size of either end.
	if rest, _ := p.splitConstant(); rest.isDistance() {
		return order{{{text: rest.Over(rest.Content()).operand(names)}}}
	}
	total := order{nil}
	for _, t := range p.terms {
		product := order{nil}
		for _, a := range t.atoms {
			product = product.times(f.atomOrder(a, names))
		}
		total = total.plus(product)
	}
	return total
}

func (p Poly) isDistance() bool {
	return len(p.terms) == 2 && p.Degree() == 1 && p.terms[0].coef.Eq(p.terms[1].coef.Neg()) &&
		p.terms[0].atoms[0].kind == variable && p.terms[1].atoms[0].kind == variable
}

func (f Facts) atomOrder(a *Atom, names Names) order {
	itself := order{{{text: a.format(names)}}}
	if a.kind == variable {
		return itself
	}
	arg := f.order(a.args[0], names)
	switch a.kind {
	case floor:
		if a.args[1].Degree() > 0 {
			return itself
		}
	case maximum:
		return arg.plus(f.order(a.args[1], names))
	case minimum:
		other := f.order(a.args[1], names)
		if _, ok := constantLimit(f.Range(a.Poly()), false); !ok {
			return arg.plus(other) // the smaller operand may be the larger in magnitude
		}
		if !arg.constant() && !other.constant() {
			return order{{{text: "min(" + arg.String() + ", " + other.String() + ")"}}}
		}
		return order{nil}
	case wrapSigned, wrapUnsigned:
		if a.width <= narrowWidth {
			return order{nil}
		}
	default:
		if !arg.constant() {
			return order{{{logarithm: true, text: arg.String()}}}
		}
	}
	return arg
}
