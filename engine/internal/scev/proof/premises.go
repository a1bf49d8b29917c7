package proof

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// Limits on reasoning by cases.
const (
	premiseFuel   = 96  // conditions that are taken apart or decided for one set of premises and all that extend it
	MaxChoiceSize = 128 // tree size up to which an expression is searched for choices
)

// Premises are conditions that are supposed at a point, besides what is known there. They are not published: what follows
// from them is true only where they are, and is never remembered. Adding one gives a new set and leaves the old as it was.
type Premises struct {
	kb         *Base
	at         Point
	known      []expr.Expr // i1s that are true and cannot be taken apart
	impossible bool        // they contradict each other
	fuel       *int
}

// Suppose returns the empty set of premises at a point.
func (kb *Base) Suppose(at Point) Premises {
	fuel := premiseFuel
	return Premises{kb: kb, at: at, fuel: &fuel}
}

// Refuelled returns the same premises with fuel of their own.
func (p Premises) Refuelled() Premises {
	fuel := premiseFuel
	p.fuel = &fuel
	return p
}

// Conditions returns the premises, taken apart.
func (p Premises) Conditions() []expr.Expr { return p.known }

// And adds an i1 that is true and not poison. It may settle a choice in an earlier premise, which is then taken again.
func (p Premises) And(cond expr.Expr) Premises {
	earlier := len(p.known)
	p = p.split(cond, nil)
	for i := earlier - 1; i >= 0 && len(p.known) > earlier; i-- {
		if old := p.known[i]; p.kb.HasChoice(old) {
			others := p
			if others.known = slices.Delete(slices.Clone(p.known), i, i+1); others.Fold(old) != old {
				p, earlier = others.split(old, nil), earlier-1
			}
		}
	}
	return p
}

// Split returns conditions that, where the premises hold, are all true exactly when cond is. Each may be poison only if an
// earlier one is false or cond is poison.
func (p Premises) Split(cond expr.Expr) (parts []expr.Expr) {
	p.split(cond, &parts)
	return parts
}

func (p Premises) split(cond expr.Expr, parts *[]expr.Expr) Premises {
	x := p.kb.X
	if cond = p.Fold(cond); x.Is(cond, 1) {
		return p
	}
	if *p.fuel--; *p.fuel > 0 {
		if conjuncts, ok := p.conjuncts(cond); ok {
			for _, conjunct := range conjuncts {
				p = p.split(conjunct, parts)
			}
			return p
		}
	}
	if parts != nil {
		*parts = append(*parts, cond)
	}
	if p.impossible = p.impossible || x.Is(cond, 0); !p.kb.HasUndef(cond) {
		p.known = append(slices.Clip(p.known), cond)
	}
	return p
}

// conjuncts takes cond apart one level: an "and", a negated "or", or a condition that one side of a choice in it fails.
func (p Premises) conjuncts(cond expr.Expr) ([]expr.Expr, bool) {
	x := p.kb.X
	if x.Kind(cond) == expr.Add && x.Kind(x.Not(cond)) == expr.UMax {
		cond = p.kb.negation(x.Not(cond))
	}
	if kind := x.Kind(cond); kind == expr.UMin || kind == expr.SeqUMin {
		return x.Args(cond), true
	}
	choice := p.kb.firstChoice(cond)
	if choice == expr.None {
		return nil, false
	}
	// If the chooser is poison and cond is not, both sides give what cond gives, so neither fails.
	chooser, yes, no := p.kb.sidesOf(choice)
	ifYes, ifNo := p.foldSide(chooser, x.Replace(cond, choice, yes)), p.foldSide(x.Not(chooser), x.Replace(cond, choice, no))
	switch {
	case ifYes == expr.None || ifNo == expr.None:
		return []expr.Expr{cmp.Or(ifYes, ifNo, cond)}, ifYes != ifNo
	case ifYes == ifNo:
		return []expr.Expr{ifYes}, true
	case x.Is(ifYes, 0):
		return []expr.Expr{x.Not(chooser), ifNo}, true
	case x.Is(ifNo, 0):
		return []expr.Expr{chooser, ifYes}, true
	}
	return nil, false
}

// foldSide folds e for the case that cond holds too, and gives None if it cannot.
func (p Premises) foldSide(cond, e expr.Expr) expr.Expr {
	side := p.And(cond)
	if side.impossible && !p.impossible {
		return expr.None
	}
	return side.Fold(e)
}

// firstChoice returns the outermost part of e that is one of two values: a select, or an extended i1.
func (kb *Base) firstChoice(e expr.Expr) expr.Expr {
	x, kind := kb.X, kb.X.Kind(e)
	if kind == expr.Select || kind.IsExtension() && x.Bits(x.Arg(e, 0)) == 1 {
		return e
	}
	if kind != expr.AddRec && x.Size(e) <= MaxChoiceSize {
		for _, operand := range x.Args(e) {
			if choice := kb.firstChoice(operand); choice != expr.None {
				return choice
			}
		}
	}
	return expr.None
}

func (kb *Base) sidesOf(choice expr.Expr) (chooser, yes, no expr.Expr) {
	x := kb.X
	if x.Kind(choice) == expr.Select {
		return x.Arg(choice, 0), x.Arg(choice, 1), x.Arg(choice, 2)
	}
	return x.Arg(choice, 0), x.Resize(x.Bool(true), x.Bits(choice), x.Kind(choice).IsSigned()), x.Int(0, x.Bits(choice))
}

// HasChoice reports whether premises could simplify e: it is small, and holds a choice, a minimum or a maximum.
func (kb *Base) HasChoice(e expr.Expr) bool {
	x := kb.X
	return x.Size(e) <= MaxChoiceSize && (kb.firstChoice(e) != expr.None || x.Any(e, func(part expr.Expr) bool { return x.Kind(part).IsMinMax() }))
}

// Fold returns an expression that equals e where the premises hold, with the choices made that they decide.
func (p Premises) Fold(e expr.Expr) expr.Expr {
	x, kind := p.kb.X, p.kb.X.Kind(e)
	switch {
	case kind == expr.Constant || x.Size(e) > MaxSize || *p.fuel <= 0:
		return e
	case x.Type(e) == ir.I1 && slices.Contains(p.known, e):
		return x.Bool(true)
	case x.Type(e) == ir.I1 && slices.Contains(p.known, x.Not(e)):
		return x.Bool(false)
	case kind == expr.AddRec || len(x.Args(e)) == 0:
		return e
	case kind == expr.Select:
		return p.foldSelect(e)
	}
	var buffer [4]expr.Expr
	operands := append(buffer[:0], x.Args(e)...)
	for i, operand := range operands {
		operands[i] = p.Fold(operand)
	}
	if !slices.Equal(operands, x.Args(e)) {
		e = cmp.Or(x.Rebuild(e, operands), e)
	}
	return p.decide(e)
}

func (p Premises) foldSelect(e expr.Expr) expr.Expr {
	x := p.kb.X
	chooser := p.Fold(x.Arg(e, 0))
	if x.Kind(chooser) == expr.Constant {
		return p.Fold(x.Select(chooser, x.Arg(e, 1), x.Arg(e, 2)))
	}
	yes, no := p.foldSide(chooser, x.Arg(e, 1)), p.foldSide(x.Not(chooser), x.Arg(e, 2))
	if yes == expr.None || no == expr.None {
		return cmp.Or(yes, no, e)
	}
	return x.Select(chooser, yes, no)
}

// decide folds a comparison, a minimum or a maximum whose outcome can be proved.
func (p Premises) decide(e expr.Expr) expr.Expr {
	kb, x, kind := p.kb, p.kb.X, p.kb.X.Kind(e)
	if kind != expr.ICmp && (!kind.IsMinMax() || len(x.Args(e)) != 2 || x.Bits(e) == 1) {
		return e
	}
	var buffer [maxKeys]expr.Expr
	keys := kb.keysOf(&buffer, Comparison{Left: x.PtrToInt(x.Arg(e, 0)), Right: x.PtrToInt(x.Arg(e, 1))})
	published, at := len(kb.facts), p.at
	defer func() { kb.facts, kb.supposed = kb.facts[:published], kb.supposed[:0] }()
	for _, cond := range p.known {
		if c, ok := kb.OnIntegers(kb.AsComparison(cond, true)); ok && x.Bits(c.Left) <= MaxBits {
			var own [maxKeys]expr.Expr
			if c = kb.Narrowed(c); slices.ContainsFunc(kb.keysOf(&own, c), func(key expr.Expr) bool { return slices.Contains(keys, key) }) {
				kb.supposed = append(kb.supposed, factID(len(kb.facts)))
				kb.facts = append(kb.facts, fact{Comparison: c})
			}
		}
	}
	if len(kb.supposed) == 0 {
		return e // what the guards alone decide is none of the premises' business
	}
	*p.fuel--
	kb.suppositions++
	at.supposed = kb.suppositions
	if kind != expr.ICmp {
		return kb.ExtremeOf(kind, x.Arg(e, 0), x.Arg(e, 1), at)
	}
	switch c := kb.AsComparison(e, true); {
	case kb.Holds(c, at):
		return x.Bool(true)
	case kb.Holds(c.Inverse(), at):
		return x.Bool(false)
	}
	return e
}

// supposedAbout appends the premises that mention key, latest first.
func (kb *Base) supposedAbout(found []factID, key expr.Expr) []factID {
	for _, id := range slices.Backward(kb.supposed) {
		var buffer [maxKeys]expr.Expr
		if slices.Contains(kb.keysOf(&buffer, kb.facts[id].Comparison), key) {
			found = append(found, id)
		}
	}
	return found
}
