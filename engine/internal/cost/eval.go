package cost

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/poly"
)

// At returns an estimate's value, given those of its Terms. It fails if one is missing, or is a number that the term cannot be.
func (e Estimate) At(valueOf func(term string) (apint.Int, bool)) (apint.Int, bool) {
	return e.Written.Defined().Eval(func(variable *poly.Atom) (apint.Int, bool) {
		n, ok := valueOf(termOf(variable).phrase.Text)
		return n, ok && variable.Span().Has(n)
	})
}
