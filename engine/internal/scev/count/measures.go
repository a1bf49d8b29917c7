package count

import (
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/paths"
)

const (
	maxGuesses     = 8  // measures tried for one loop
	maxPhaseBlocks = 32 // blocks of a loop that is searched for them
)

// guessMeasures returns the measures over the header's phis that l's comparisons suggest, those of its exits first, and how
// many iterations a proof about them should see. A guess needs no justification: whatever is used is proved.
func (rk *ranker) guessMeasures() (guesses []paths.Measure, lookahead int) {
	f, g, l := rk.F, rk.G, rk.loop
	if len(g.Blocks(l)) > maxPhaseBlocks {
		return nil, 0
	}
	var tests []ir.Value
	for _, exit := range g.Exits(l)[:min(len(g.Exits(l)), maxGaps)] {
		if cond, _, _ := f.CondBr(f.Last(exit.From)); cond != 0 {
			rk.trace(cond, func(v ir.Value) bool {
				tests = append(tests, v)
				return false
			})
		}
	}
	for _, v := range tests {
		guesses = rk.appendGuesses(guesses, v)
	}
	exits := len(guesses)
	for b := range g.OwnBlocks(l) {
		for v := f.First(b); v != 0 && exits > 0; v = f.Next(v) {
			guesses = rk.appendGuesses(guesses, v)
		}
	}
	// A phi that is the step of another decides which way that one goes. Only the test after next shows it defined.
	lookahead = 2
	for _, m := range guesses[:exits] {
		for _, t := range m.Terms {
			if phi := rk.HeaderPhi(t.Value); phi != nil && rk.isOwnPhi(t.Value) && (f.Op(phi.Next) == ir.OpAdd || f.Op(phi.Next) == ir.OpSub) {
				step := paths.Measure{Terms: []paths.Term{{Value: t.Value, Signed: t.Signed, Factor: -t.Factor}}}
				if rk.addOperands(&step, phi.Next, t.Signed, t.Factor, evolution.MaxValueDepth) && rk.varies(step) {
					guesses, lookahead = appendMeasure(guesses, step), 3
				}
			}
		}
	}
	return guesses, lookahead
}

// appendGuesses adds the margins by which a comparison may be true or false.
func (rk *ranker) appendGuesses(guesses []paths.Measure, v ir.Value) []paths.Measure {
	f := rk.F
	if f.Op(v) != ir.OpICmp || !paths.Readable(rk.Evolution, f.Arg(v, 0)) || !rk.moves(f.Arg(v, 0)) && !rk.moves(f.Arg(v, 1)) {
		return guesses
	}
	pred := f.Pred(v)
	signed := pred.IsSigned() || pred.IsEquality() && paths.IsSigned(rk.Evolution, f.Arg(v, 0))
	for _, sign := range [2]int64{1, -1} {
		strict := pred.IsEquality() || pred.IsStrict() == (pred.IsGreater() == (sign > 0))
		m := paths.Measure{Constant: apint.New(-int64(boolIndex(strict)))}
		if rk.addValue(&m, f.Arg(v, 0), signed, sign, evolution.MaxValueDepth) && rk.addValue(&m, f.Arg(v, 1), signed, -sign, evolution.MaxValueDepth) && rk.varies(m) {
			guesses = appendMeasure(guesses, m)
		}
	}
	return guesses
}

func (rk *ranker) varies(m paths.Measure) bool {
	return slices.ContainsFunc(m.Terms, func(t paths.Term) bool { return rk.isOwnPhi(t.Value) })
}

func appendMeasure(list []paths.Measure, m paths.Measure) []paths.Measure {
	slices.SortStableFunc(m.Terms, func(a, b paths.Term) int { return int(b.Factor - a.Factor) })
	if len(list) == maxGuesses || slices.ContainsFunc(list, func(old paths.Measure) bool { return slices.Equal(old.Terms, m.Terms) && old.Constant.Eq(m.Constant) }) {
		return list
	}
	return append(list, m)
}

// addValue adds a multiple of v to a measure, in terms of header phis and of what does not change, as if nothing wrapped.
func (rk *ranker) addValue(m *paths.Measure, v ir.Value, signed bool, factor int64, depth int) bool {
	if c, constant := rk.F.Int(v); constant {
		m.Constant = m.Constant.Add(c.Wrap(rk.Width(v), signed).Mul(apint.New(factor)))
		return true
	}
	if !paths.Readable(rk.Evolution, v) {
		return false
	}
	if rk.isOwnPhi(v) || rk.G.LoopOfValue(v) <= rk.loop && rk.X.DefinedBefore(rk.run.Expression(v), rk.loop) {
		added := paths.Term{Value: v, Signed: signed, Factor: factor}
		if i := slices.IndexFunc(m.Terms, func(t paths.Term) bool { return t.Value == v && t.Signed == signed }); i >= 0 {
			added.Factor += m.Terms[i].Factor
			m.Terms = slices.Delete(m.Terms, i, i+1)
		}
		if added.Factor != 0 {
			m.Terms = append(m.Terms, added)
		}
		return true
	}
	if op := rk.F.Op(v); op == ir.OpPhi || op == ir.OpSelect {
		phis := rk.HeaderPhis(rk.loop)
		i := slices.IndexFunc(phis, func(phi evolution.Phi) bool { return phi.Next == v })
		return i >= 0 && rk.addValue(m, phis[i].Value, signed, factor, 0)
	}
	return depth > 0 && rk.addOperands(m, v, signed, factor, depth-1)
}

func (rk *ranker) addOperands(m *paths.Measure, v ir.Value, signed bool, factor int64, depth int) bool {
	f := rk.F
	switch op := f.Op(v); op {
	case ir.OpAdd, ir.OpSub:
		return rk.addValue(m, f.Arg(v, 0), signed, factor, depth) &&
			rk.addValue(m, f.Arg(v, 1), signed || f.IsConst(f.Arg(v, 1)), factor*int64(1-2*boolIndex(op == ir.OpSub)), depth)
	case ir.OpMul:
		c, constant := f.Int64(f.Arg(v, 1))
		scaled, small := linear.Factor(apint.New(c).Mul(apint.New(factor)))
		return constant && small && rk.addValue(m, f.Arg(v, 0), signed, scaled, depth)
	case ir.OpZExt, ir.OpSExt, ir.OpPtrToInt:
		return rk.addValue(m, f.Arg(v, 0), op == ir.OpSExt, factor, depth)
	}
	return false
}

// restarts returns what a measure of one phi becomes if the phi is given a value that does not change.
func (rk *ranker) restarts(m paths.Measure) (fresh []paths.Measure) {
	for i, t := range m.Terms {
		for _, next := range rk.B.BackedgeInputs(t.Value, rk.loop) {
			rk.trace(next, func(v ir.Value) bool {
				other := paths.Measure{Terms: slices.Delete(slices.Clone(m.Terms), i, i+1), Constant: m.Constant}
				if rk.isOwnPhi(t.Value) && rk.isChoiceOf(v, next) && rk.addValue(&other, v, t.Signed, t.Factor, 0) && !rk.varies(other) {
					fresh = appendMeasure(fresh, other)
				}
				return false
			})
		}
	}
	return fresh
}

// isChoiceOf reports whether v is next, or an input of a phi or select that next is computed from.
func (rk *ranker) isChoiceOf(v, next ir.Value) bool {
	return v == next || rk.trace(next, func(user ir.Value) bool {
		op := rk.F.Op(user)
		return (op == ir.OpPhi && !rk.isOwnPhi(user) || op == ir.OpSelect) && slices.Contains(rk.F.Args(user), v)
	})
}

// measuresText prints the measures of some descents.
func (cn *counter) measuresText(descents []paths.Descent) string {
	texts := make([]string, len(descents))
	for i, d := range descents {
		text, constant := "", d.Constant
		for _, t := range d.Terms {
			if c, isConstant := cn.F.Int(t.Value); isConstant && !d.Modular {
				constant = constant.Add(c.Wrap(cn.Width(t.Value), t.Signed).Mul(apint.New(t.Factor)))
			} else if name := cn.F.Ref(t.Value); max(t.Factor, -t.Factor) == 1 {
				text += fmt.Sprintf(" %c %s", "+-"[boolIndex(t.Factor < 0)], name)
			} else {
				text += fmt.Sprintf(" %c %d*%s", "+-"[boolIndex(t.Factor < 0)], max(t.Factor, -t.Factor), name)
			}
		}
		if d.Modular {
			text = fmt.Sprintf(" + u%d(%s)", cn.Width(d.Terms[0].Value), strings.TrimSuffix(strings.TrimPrefix(text, " + "), " - 0"))
		}
		if strings.HasPrefix(text, " -") {
			text = " + " + constant.String() + text
		} else if !constant.IsZero() {
			text += fmt.Sprintf(" %c %v", "+-"[boolIndex(constant.Sign() < 0)], constant.Abs())
		}
		texts[i] = strings.TrimPrefix(text, " + ")
	}
	return strings.Join(texts, ", then ")
}

// boundText says why a limit's bound holds.
func (cn *counter) boundText(t *limit) string {
	switch {
	case t.descents == nil:
		return string(t.boundRule)
	case t.boundRule == inPhases:
		return fmt.Sprintf("%s %s", t.boundRule, cn.measuresText(t.descents))
	}
	text := fmt.Sprintf("%s the measure %s", t.boundRule, cn.measuresText(t.descents))
	switch d := t.descents[0]; {
	case d.Next != d.Now:
		text += fmt.Sprintf(", leaving about %d/%d of it at most", d.Now, d.Next)
	case t.boundRule == falling:
		text += fmt.Sprintf(" by at least %v", d.Plus.Neg())
	}
	return text + ", and it is never negative"
}
