package poly

// This file chooses among the ways to write one function.

// bare removes the parentheses around a whole text.
func bare(text string) string {
	depth := 0
	for i, c := range []byte(text) {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 && i < len(text)-1 {
			return text
		}
	}
	if len(text) < 2 {
		return text
	}
	return text[1 : len(text)-1]
}

func shorter(preferred, other string) string {
	if len(other) < len(preferred) {
		return other
	}
	return preferred
}

// formatSole writes a variable alone without parentheses, and moves a constant back into the function that it was
// taken out of, as in max(n - 1, 0), unless that is longer.
func (p Poly) formatSole(names Names) (string, bool) {
	rest, c := p.splitConstant()
	a, ok := rest.soleAtom()
	switch {
	case !ok:
		return "", false
	case c.IsZero() && a.kind == variable:
		return bare(names(a)), true
	case c.IsZero():
		return "", false
	}
	var inside string
	switch shift := Const(c); {
	case a.kind == floor:
		inside = formatQuotient(a.args[0].Add(a.args[1].Mul(shift)), a.args[1], names)
	case a.isChoice():
		inside = formatChoice(a.kind, a.args[0].Add(shift), a.args[1].Add(shift), names)
	default:
		return "", false
	}
	if dividend := a.args[0].WithoutConstant().terms; a.kind == floor && len(dividend) == 1 && dividend[0].coef.Sign() < 0 {
		return inside, true // ceil((16 - bits)/8), and not ceil(-bits/8) + 2
	}
	if a.size > 8 { // trying both ways at every depth would take exponential time
		return inside, true
	}
	sign := " + "
	if c.Sign() < 0 {
		sign = " - "
	}
	outside := a.format(names) + sign + c.Abs().String()
	if a.args[1].IsZero() {
		return shorter(outside, inside), true
	}
	return shorter(inside, outside), true
}

// formatRemainder writes n - 4*floor(n/4) as mod(n, 4).
func (p Poly) formatRemainder(names Names) (string, bool) {
	for _, t := range p.terms {
		if len(t.atoms) != 1 {
			continue
		}
		a := t.atoms[0]
		if d, ok := a.divisor(); ok && t.coef.Eq(d.Neg()) && p.Add(a.Poly().Scale(d)).Equal(a.args[0]) {
			return "mod(" + a.args[0].Format(names) + ", " + d.String() + ")", true
		}
	}
	return "", false
}

// formatQuotient writes floor(p/d), for a positive d, as a floor or as a ceiling.
func formatQuotient(p, d Poly, names Names) string {
	raised := p.Sub(d).Plus(1)
	_, c := p.splitConstant()
	if _, less := raised.splitConstant(); raised.Size() < p.Size() || raised.Size() == p.Size() && less.Abs().Less(c.Abs()) {
		return "ceil(" + raised.operand(names) + "/" + d.divisorText(names) + ")"
	}
	return "floor(" + p.operand(names) + "/" + d.divisorText(names) + ")"
}

// divisorText writes p so that it can follow / or ^.
func (p Poly) divisorText(names Names) string {
	if a, ok := p.soleAtom(); ok && a.kind != power {
		return a.format(names)
	} else if c, ok := p.Constant(); ok && c.Sign() >= 0 {
		return c.String()
	}
	return "(" + p.Format(names) + ")"
}

func formatChoice(k kind, p, q Poly, names Names) string {
	switch {
	case k == minimum:
		return "min(" + p.Format(names) + ", " + q.Format(names) + ")"
	case !p.Add(q).IsZero() || p.IsZero():
		return "max(" + p.Format(names) + ", " + q.Format(names) + ")"
	case p.terms[0].coef.Sign() < 0:
		p = q
	}
	return "abs(" + p.Format(names) + ")"
}

// formatConditional joins the conditions of nested conditionals that are 0 otherwise.
func (a *Atom) formatConditional(names Names) string {
	value, when := a.args[0], Facts{{p: a.args[2]}}
	if !a.args[1].IsZero() {
		return value.Format(names) + " if " + when.Format(names) + " else " + a.args[1].Format(names)
	}
	for inner, ok := value.soleAtom(); ok && inner.kind == conditional && inner.args[1].IsZero(); inner, ok = value.soleAtom() {
		value, when = inner.args[0], append(when, Constraint{p: inner.args[2]})
	}
	return value.Format(names) + " if " + when.Format(names)
}
