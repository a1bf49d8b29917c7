package engine

import (
	"math/big"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
)

// A Formula is a closed form in exact integers: unlike an [Expr], it has no width and never wraps.
// Its variables are values of one function, and the iteration numbers of loops. It describes the
// function as it was when the formula was made.
type Formula struct {
	s   *snapshot
	sum poly.Sum

	entering flow.Loop // its names are those where this loop is entered, or else the function
	shown    poly.Sum  // sum in those names; nil until needed
	named    bool      // all of shown's values have one
	text     string    // of shown; empty until needed
}

func (s *snapshot) formula(p poly.Poly) *Formula {
	return s.formulaAt(poly.Sum{{Value: p}}, flow.NoLoop)
}

func (s *snapshot) formulaAt(sum poly.Sum, entering flow.Loop) *Formula {
	return &Formula{s: s, sum: sum, entering: entering}
}

// optionalFormula is formula for a polynomial that may be missing.
func (s *snapshot) optionalFormula(p *poly.Poly) *Formula {
	if p == nil {
		return nil
	}
	return s.formula(*p)
}

// restated returns the formula in the source's terms. After an edit those can no longer be read.
func (f *Formula) restated() poly.Sum {
	if f.shown == nil {
		if f.shown = f.sum; f.s.of == f.s.fn.now() {
			f.shown, f.named = f.s.terms().RestateAt(f.sum, f.entering)
		}
	}
	return f.shown
}

// String returns text such as "n*(n - 1)/2 if n >= 2"; where its condition fails, a term is 0.
// The iteration number of the loop at depth 1 is k1, and so on.
func (f *Formula) String() string {
	if f == nil {
		return none
	}
	if f.text == "" {
		f.text = f.restated().Format(f.s.terms().Name)
	}
	return f.text
}

// Growth returns the formula's order as its variables grow, such as "O(n^2)".
func (f *Formula) Growth() string {
	if f == nil {
		return ""
	}
	return f.restated().Growth(f.s.terms().Name)
}

// Order is [Formula.Growth] as a value that compares.
func (f *Formula) Order() Growth {
	if f == nil {
		return Growth{}
	}
	order := f.restated().Order(f.s.terms().Name)
	return Growth{order.String(), order.Rank()}
}

// Terms returns the variables of [Formula.String], as it writes them. With debug information they are
// expressions of the source, such as v->len.
func (f *Formula) Terms() []string {
	if f == nil {
		return nil
	}
	return f.s.terms().Terms(f.restated())
}

// InSourceTerms reports whether the source has a name for every value in the formula.
func (f *Formula) InSourceTerms() bool {
	if f == nil {
		return false
	}
	f.restated()
	return f.named
}

// At returns the formula's value, given those of its [Formula.Terms]. It is nil if that needs a term that
// is missing, or a number that the term cannot be there.
func (f *Formula) At(values map[string]*big.Int) *big.Int {
	if f == nil {
		return nil
	}
	return valueAt(f.restated(), func(variable *poly.Atom) string { return f.s.terms().Term(variable) }, values)
}

// valueAt evaluates a sum whose variables are given by the text of their terms.
func valueAt(sum poly.Sum, term poly.Names, values map[string]*big.Int) *big.Int {
	result, ok := sum.Eval(func(variable *poly.Atom) (apint.Int, bool) {
		n := values[term(variable)]
		if n == nil {
			return apint.Int{}, false
		}
		return apint.FromBig(n), variable.Span().Has(apint.FromBig(n))
	})
	if !ok {
		return nil
	}
	return result.Big()
}

// Values returns the values that the formula mentions, in program order.
func (f *Formula) Values() (values []Value) {
	if f == nil {
		return nil
	}
	for _, variable := range f.sum.Variables() {
		if ids := f.s.valuesOf(nest.SymbolOf(variable)); len(ids) > 0 {
			values = append(values, f.s.fn.value(ids[0]))
		}
	}
	return values
}

// valuesOf returns the values that a variable can be bound by: its own, or the instructions that an entry leaf comes from.
func (s *snapshot) valuesOf(symbol nest.Symbol) []ir.Value {
	switch {
	case symbol.Value != 0:
		return []ir.Value{symbol.Value}
	case symbol.Leaf == expr.None || s.of != s.fn.now():
		return nil
	}
	return slices.DeleteFunc(s.Witnesses(symbol.Leaf), func(v ir.Value) bool { return s.F.Type(v) != s.X.Type(symbol.Leaf) })
}

// Constant returns the formula's value if it has no variables, and nil otherwise.
func (f *Formula) Constant() *big.Int {
	if f == nil || len(f.sum.Variables()) > 0 {
		return nil
	}
	return f.Eval(Bindings{})
}

// Eval returns the formula's value, which may be negative. It is nil if that needs a variable that
// is unbound, or bound to a number that the variable cannot hold.
func (f *Formula) Eval(b Bindings) *big.Int {
	if f == nil {
		return nil
	}
	result, ok := f.sum.Eval(func(variable *poly.Atom) (apint.Int, bool) {
		symbol := nest.SymbolOf(variable)
		if symbol.Loop != flow.NoLoop {
			n := lookUp(b.Iterations, func(l Loop) bool { return f.s.holds(l.fn) && l.header == f.s.G.Header(symbol.Loop) })
			if n == nil || n.Sign() < 0 {
				return apint.Int{}, false
			}
			return apint.FromBig(n), true
		}
		ids := f.s.valuesOf(symbol)
		n := lookUp(b.Values, func(v Value) bool { return f.s.holds(v.fn) && slices.Contains(ids, v.id) })
		if n == nil {
			return apint.Int{}, false
		}
		value := apint.FromBig(n).Wrap(symbol.Bits, symbol.Signed)
		return value, variable.Span().Has(value)
	})
	if !ok {
		return nil
	}
	return result.Big()
}

// holds reports whether fn is the analysed function, or a view of it.
func (s *snapshot) holds(fn *function) bool { return fn != nil && fn.ir == s.F }

func lookUp[K comparable](bound map[K]*big.Int, matches func(K) bool) *big.Int {
	for key, n := range bound {
		if matches(key) {
			return n
		}
	}
	return nil
}
