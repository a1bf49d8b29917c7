package poly

import (
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
)

// Names gives the text for each variable.
type Names func(*Atom) string

// Format writes s as "value if condition and condition", with several pieces
// in parentheses and added.
func (s Sum) Format(names Names) string {
	if len(s) == 0 {
		return "0"
	}
	parts := make([]string, len(s))
	for i, piece := range s {
		parts[i] = piece.factored().format(names)
		if a, ok := piece.Value.soleAtom(); ok && a.kind == conditional && len(s) == 1 && len(piece.When) == 0 {
			return bare(parts[i])
		}
		if len(piece.When) > 0 {
			parts[i] += " if " + piece.When.Format(names)
			if len(s) > 1 {
				parts[i] = "(" + parts[i] + ")"
			}
		}
	}
	return strings.Join(parts, " + ")
}

// Format writes f as comparisons joined by "and".
func (f Facts) Format(names Names) string {
	var parts []string
	for i, c := range f {
		relation := ">="
		if c.nonZero {
			relation = "!="
		} else if twin := slices.IndexFunc(f, AtLeast(Poly{}, c.p).equal); twin > i {
			relation = "=="
		} else if twin >= 0 {
			continue
		}
		parts = append(parts, formatComparison(c.p, relation, names))
	}
	return strings.Join(parts, " and ")
}

// formatComparison compares p with 0, moving negative terms to the other side.
func formatComparison(p Poly, relation string, names Names) string {
	rest, c := p.splitConstant()
	var left, right Poly
	for _, t := range rest.terms {
		if t.coef.Sign() > 0 {
			left.terms = append(left.terms, t)
		} else {
			right.terms = append(right.terms, term{t.coef.Neg(), t.atoms})
		}
	}
	switch {
	case left.IsZero():
		return right.Format(names) + " " + strings.Replace(relation, ">", "<", 1) + " " + c.String()
	case relation == ">=" && c.Is(-1):
		return left.Format(names) + " > " + right.Format(names)
	}
	return left.Format(names) + " " + relation + " " + right.Sub(Const(c)).Format(names)
}

// Format writes p multiplied out, starting with a positive term if it has one.
func (p Poly) Format(names Names) string {
	if p.IsZero() {
		return "0"
	}
	if !p.Integral() {
		return p.numerator().operand(names) + "/" + p.den.String()
	}
	if text, ok := p.formatSole(names); ok {
		return text
	} else if text, ok = p.formatRemainder(names); ok {
		return text
	}
	first := max(0, slices.IndexFunc(p.terms, func(t term) bool { return t.coef.Sign() > 0 }))
	var text strings.Builder
	for i, t := range slices.Concat(p.terms[first:first+1], p.terms[:first], p.terms[first+1:]) {
		switch {
		case i > 0 && t.coef.Sign() < 0:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		case t.coef.Sign() < 0:
			text.WriteString("-")
		}
		factors := make([]string, len(t.atoms))
		for j, a := range t.atoms {
			factors[j] = a.format(names)
		}
		text.WriteString(formatProduct(t.coef.Abs(), factors))
	}
	return text.String()
}

// operand writes p so that it can stand in a product.
func (p Poly) operand(names Names) string {
	if len(p.terms) > 1 || !p.Integral() {
		text := p.Format(names)
		if call := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz"); bare(call) != call { // a constant has moved inside it
			return text
		}
		return "(" + text + ")"
	}
	if a, ok := p.soleAtom(); ok {
		return a.format(names)
	}
	return p.Format(names)
}

// formatProduct writes equal neighbours among factors as a power.
func formatProduct(coef apint.Int, factors []string) string {
	var parts []string
	if !coef.Is(1) || len(factors) == 0 {
		parts = append(parts, coef.String())
	}
	for i := 0; i < len(factors); {
		power := 1
		for i+power < len(factors) && factors[i+power] == factors[i] {
			power++
		}
		if parts = append(parts, factors[i]); power > 1 {
			parts[len(parts)-1] += fmt.Sprintf("^%d", power)
		}
		i += power
	}
	return strings.Join(parts, "*")
}

func (a *Atom) format(names Names) string {
	if a.kind == variable {
		return names(a)
	}
	switch a.kind {
	case floor:
		return formatQuotient(a.args[0], a.args[1], names)
	case maximum, minimum:
		return formatChoice(a.kind, a.args[0], a.args[1], names)
	case conditional:
		return "(" + a.formatConditional(names) + ")"
	}
	switch arg := a.args[0].Format(names); a.kind {
	case wrapSigned:
		return fmt.Sprintf("i%d(%s)", a.width, arg)
	case wrapUnsigned:
		if a.width <= narrowWidth {
			return fmt.Sprintf("mod(%s, %d)", arg, 1<<a.width)
		}
		return fmt.Sprintf("u%d(%s)", a.width, arg)
	case bitLength:
		return "bits(" + arg + ")"
	case digitCount:
		return fmt.Sprintf("digits(%s, %d)", arg, a.width)
	case squareRoot:
		return "sqrt(" + arg + ")"
	case power:
		return fmt.Sprintf("%d^%s", a.width, a.args[0].divisorText(names))
	case trailingZeros:
		return "trailing_zeros(" + arg + ")"
	default:
		return "ones(" + arg + ")"
	}
}

// A product is a fraction times polynomials.
type product struct {
	coef, den apint.Int
	factors   []Poly
}

// factored finds the linear factors that loop bounds usually give: an atom or
// the subject of a condition, plus a small constant.
func (p Piece) factored() product {
	rest := p.Value.numerator()
	result := product{coef: rest.Content(), den: p.Value.denominator()}
	if rest.Degree() == 0 {
		result.coef, _ = rest.Constant()
		return result
	}
	rest = rest.Over(result.coef)
	for _, candidate := range p.likelyFactors() {
		for rest.Degree() > candidate.Degree() {
			quotient, remainder := rest.DivMod(candidate)
			if !remainder.IsZero() {
				break
			}
			rest, result.factors = quotient, append(result.factors, candidate)
		}
	}
	at := len(result.factors)
	if same := slices.IndexFunc(result.factors, rest.Equal); same >= 0 {
		at = same
	}
	result.factors = slices.Insert(result.factors, at, rest)
	return result
}

func (p Piece) likelyFactors() []Poly {
	if p.Value.Degree() < 2 {
		return nil
	}
	var subjects, candidates []Poly
	for _, t := range p.Value.terms {
		for _, a := range t.atoms {
			if !slices.ContainsFunc(subjects, a.Poly().Equal) {
				subjects = append(subjects, a.Poly())
			}
		}
	}
	candidates = slices.Clone(subjects)
	for _, c := range p.When {
		if c.p.Degree() > 0 {
			subjects = append(subjects, c.p.Plus(1))
		}
	}
	for _, subject := range subjects {
		for _, offset := range []int64{0, -1, 1, -2, 2, -3, 3} {
			candidates = append(candidates, subject.Plus(offset))
		}
	}
	return candidates
}

func (p product) format(names Names) string {
	if len(p.factors) == 1 && p.den.Is(1) {
		return p.factors[0].Scale(p.coef).Format(names)
	}
	factors := make([]string, len(p.factors))
	for i, factor := range p.factors {
		factors[i] = factor.operand(names)
	}
	if p.den.Is(1) {
		return formatProduct(p.coef, factors)
	}
	return formatProduct(p.coef, factors) + "/" + p.den.String()
}
