// Package terms restates what the analysis knows in the source's own words: formulas over exact integers, whose
// variables are expressions that the source could write at that point, such as n, v->len or strlen(s).
//
// It works in three steps:
//
//  1. Renaming rewrites an expression until each leaf has a name there. The recurrence of an outer loop becomes
//     that loop's variable, a load becomes a field, and a value that nothing names is restated by one that is.
//  2. Lifting makes exact integers of machine ones, with what the branches on the way have shown.
//  3. Package poly finds the shortest equal form.
//
// Without debug information the leaves keep the IR's names, and the last step is left out.
package terms

import (
	"slices"
	"strconv"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/source"
)

// Limits on work and on the size of an answer. Reaching one loses the formula.
const (
	maxTerms      = 32
	maxDepth      = 12 // of names within names, as in a->b[c->d]
	maxFieldDepth = 2  // at which a bit-field is still looked for
	maxTries      = 96 // variables that are tried, in haste, to restate what has no name
	maxPromises   = 16 // instructions whose no-wrap flags are read
	plainLength   = 48 // of a formula that needs no other names
	maxGiven      = 12 // tests above a loop that are taken as facts
	maxAnchors    = 4  // pointers from which distances are tried
	maxOuterLoops = 3  // whose counts are taken as facts
	fuel          = 60_000

	// usefulBits separates constant bounds that say something about a program from those that restate a type's width.
	usefulBits = 24
)

// An Analysis answers questions about one state of a function, for one goroutine at a time.
type Analysis struct {
	Source *source.Func

	scev *scev.Analysis

	last       flow.Loop // the questions about one loop come together, so one answer is all that is kept
	iterations Iterations
}

// Analyze prepares to restate what a knows.
func Analyze(a *scev.Analysis) *Analysis {
	return &Analysis{Source: source.Describe(a.F, a.G), scev: a}
}

// Term returns what a variable of a formula is called. A value that Restate has left goes by the variable
// that always holds it, if there is one, and else by its name in the IR.
func (a *Analysis) Term(variable *poly.Atom) string {
	f, symbol := a.scev.F, nest.SymbolOf(variable)
	switch {
	case symbol.Term != "":
		return symbol.Term
	case symbol.Loop != flow.NoLoop:
		return "k" + strconv.Itoa(a.scev.G.Depth(symbol.Loop))
	case symbol.Value == 0:
		return a.scev.X.String(symbol.Leaf)
	case !a.Source.HasNames():
		return source.PlainName(f, symbol.Value)
	}
	if sole, ok := a.Source.Sole(symbol.Value); ok && sole.Bits > 0 && (sole.Signed == symbol.Signed || variable.Span().Inside(apint.Domain(sole.Bits-1, false))) {
		return sole.Text
	}
	return f.Ref(symbol.Value)
}

// Name is Term as an operand, for [poly.Names].
func (a *Analysis) Name(variable *poly.Atom) string {
	if nest.SymbolOf(variable).Compound {
		return "(" + a.Term(variable) + ")"
	}
	return a.Term(variable)
}

// Terms returns what the variables of some formulas are called, each once.
func (a *Analysis) Terms(sums ...poly.Sum) (terms []string) {
	for _, sum := range sums {
		for _, variable := range sum.Variables() {
			if term := a.Term(variable); !slices.Contains(terms, term) {
				terms = append(terms, term)
			}
		}
	}
	return terms
}
