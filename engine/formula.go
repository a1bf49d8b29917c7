package engine

import (
	"math/big"
	"strconv"
	"strings"

	"scevscript/engine/internal/apint"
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
}

func (s *snapshot) formula(p poly.Poly) *Formula { return &Formula{s, poly.Sum{{Value: p}}} }

// optionalFormula is formula for a polynomial that may be missing.
func (s *snapshot) optionalFormula(p *poly.Poly) *Formula {
	if p == nil {
		return nil
	}
	return s.formula(*p)
}

// String returns text such as "n*(n - 1)/2 if n >= 2"; where its condition fails, a term is 0.
// The iteration number of the loop at depth 1 is k1, and so on.
func (f *Formula) String() string {
	if f == nil {
		return none
	}
	return f.sum.Format(f.names())
}

// Growth returns the formula's order as its variables grow, such as "O(n^2)".
func (f *Formula) Growth() string {
	if f == nil {
		return ""
	}
	return f.sum.Growth(f.names())
}

// names calls a value by its name in the source or in the IR, without a sigil where that is unambiguous.
func (f *Formula) names() poly.Names {
	uses := map[string]int{}
	for _, v := range f.Values() {
		uses[v.plainName()]++
	}
	return func(variable *poly.Atom) string {
		symbol := nest.SymbolOf(variable)
		if symbol.Value == 0 {
			return "k" + strconv.Itoa(f.s.G.Depth(symbol.Loop))
		}
		v := f.s.fn.value(symbol.Value)
		if name := v.plainName(); name != "" && uses[name] == 1 {
			return name
		}
		return v.String()
	}
}

// plainName returns a name for v that cannot be taken for a number, an operation or an iteration
// number, or "". Only a parameter goes by its source variable, which may later hold other values.
func (v Value) plainName() string {
	name := v.Name()
	if source := v.SourceName(); source != "" && v.fn.ir.Op(v.id) == ir.OpParam {
		name = source
	}
	const digits = "0123456789"
	odd := func(c rune) bool { return c > 'z' || c == '-' || !ir.IsNameByte(byte(c)) }
	isIteration := name != "k" && strings.TrimRight(name, digits) == "k"
	if strings.IndexAny(name, digits) == 0 || strings.ContainsFunc(name, odd) || isIteration {
		return ""
	}
	return name
}

// Values returns the values that the formula mentions, in program order.
func (f *Formula) Values() (values []Value) {
	if f == nil {
		return nil
	}
	for _, variable := range f.sum.Variables() {
		if id := nest.SymbolOf(variable).Value; id != 0 {
			values = append(values, f.s.fn.value(id))
		}
	}
	return values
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
		if symbol.Value == 0 {
			n := lookUp(b.Iterations, func(l Loop) bool { return f.s.holds(l.fn) && l.header == f.s.G.Header(symbol.Loop) })
			if n == nil || n.Sign() < 0 {
				return apint.Int{}, false
			}
			return apint.FromBig(n), true
		}
		n := lookUp(b.Values, func(v Value) bool { return f.s.holds(v.fn) && v.id == symbol.Value })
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
