package lsr

import (
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/lsr/solver"
	"scevscript/engine/internal/scev"
)

// A Plan is what the pass knows of a loop, as hooks see it.
type Plan struct {
	Analysis   *scev.Analysis // holds the expressions
	Header     ir.Block
	Trips      float64 // iterations over which setup is spread
	Uses       []Use
	Candidates []Candidate
	Solutions  []Solution // cheapest first; the untouched loop is always one
	Complete   bool       // the search ended within its budget
}

// Use is a place where the program needs a linear value.
type Use struct {
	Kind      UseKind
	Value     ir.Value
	Expr      expr.Expr
	Users     []ir.Value
	Offsets   []int64 // of an address, by user: the bytes from Expr
	Frequency float64 // runs in one iteration
}

// Candidate is an induction variable that the loop could have.
type Candidate struct {
	Expr   expr.Expr
	Origin Origin
	Phi    ir.Value // if it exists
	Vetoed bool
}

// Solution is a set of variables, with a formula for each use.
type Solution struct {
	Variables []int    // indices of candidates
	Formulas  []string // by use; candidate n is written ivn
	Untouched bool
	Cost      Cost
}

// Cost breaks a solution's price down. Setup is for each entry to the loop, and all else for each iteration.
type Cost struct {
	Instructions, Multiplies, Indexed, Spills, Setup float64
	Registers, Variables                             int
	Total, Fused                                     float64
}

func (l *loop) recurrenceExpr(r recurrence) expr.Expr {
	if !l.buildable(r) {
		return expr.None
	}
	return l.x.AddRec(l.id, l.exprOf(r.start, r.bits, r.base), l.exprOf(r.step, r.bits, 0))
}

func (l *loop) plan() *Plan {
	p := &Plan{Analysis: l.a, Header: l.header, Trips: l.trips}
	for _, u := range l.uses {
		described := Use{Kind: u.kind, Value: u.value, Expr: l.recurrenceExpr(u.recurrence), Frequency: l.frequency(u.block)}
		if u.isTest() {
			described.Users = l.f.AppendUsers(nil, u.value)
		}
		for _, s := range u.sites {
			if described.Users = append(described.Users, s.User); u.kind == AddressUse {
				described.Offsets = append(described.Offsets, s.offset)
			}
		}
		p.Uses = append(p.Uses, described)
	}
	for _, c := range l.candidates {
		p.Candidates = append(p.Candidates, Candidate{l.recurrenceExpr(c.recurrence), c.origin, c.phi, c.vetoed})
	}
	return p
}

// editCandidates lets the caller veto candidates and add others.
func (l *loop) editCandidates() error {
	if l.options.Candidates == nil {
		return nil
	}
	veto, add, err := l.options.Candidates(l.plan())
	if err != nil {
		return err
	}
	for _, i := range veto {
		l.candidates[i].vetoed = true
	}
	placeable := func(e expr.Expr) bool {
		_, ok := l.expansionCost(e)
		return ok
	}
	for _, e := range add {
		r := l.recurrenceOfExpr(e)
		switch {
		case !l.buildable(r) || !placeable(l.x.Start(e)) || !placeable(l.x.Step(e)):
			return fmt.Errorf("%s cannot be a variable of the loop %s: it must be an affine recurrence of that loop, "+
				"of at most 64 bits, whose start and step are cheap to compute before it", l.a.String(e), l.f.BlockRef(l.header))
		case len(l.candidates) == solver.MaxVariables:
			return fmt.Errorf("the loop %s cannot have more than %d candidates", l.f.BlockRef(l.header), solver.MaxVariables)
		}
		l.propose(r, FromScript, l.latch)
	}
	return nil
}

func (l *loop) choose(solutions []solver.Solution, complete bool) (solver.Solution, error) {
	if l.options.Choose == nil {
		return solutions[0], nil
	}
	p := l.plan()
	p.Complete = complete
	for _, s := range solutions {
		described := Solution{Untouched: s.Untouched, Cost: l.costOf(s)}
		for i := range l.candidates {
			if s.Variables>>i&1 != 0 {
				described.Variables = append(described.Variables, i)
			}
		}
		for i, u := range l.uses {
			described.Formulas = append(described.Formulas, l.formulaText(u, &l.formulas[s.Options[i]]))
		}
		p.Solutions = append(p.Solutions, described)
	}
	i, err := l.options.Choose(p)
	if err != nil {
		return solver.Solution{}, err
	}
	return solutions[i], nil
}

func (l *loop) costOf(s solver.Solution) Cost {
	var total price
	var registers, variables int32
	for _, o := range s.Options {
		total = total.plus(l.optionPrices[o])
	}
	for _, id := range l.problem.Needed(s) {
		total = total.plus(l.resourcePrices[id])
		if registers += l.problem.Resources[id].Registers; slices.Contains(l.problem.Variables, id) {
			variables++
		}
	}
	tiers := &l.problem.RegisterTiers
	return Cost{
		Instructions: total.instructions, Multiplies: total.multiplies, Fused: total.fused, Indexed: total.indexed,
		Spills: spilledAround/l.trips*float64(tiers[1].Excess(registers)) + spilledValue*float64(tiers[2].Excess(registers)) +
			spilledVariable*float64(l.problem.VariableTier.Excess(variables)),
		Setup:     total.setup + savedRegister*float64(registers),
		Registers: int(registers), Variables: int(variables), Total: float64(s.Cost) / costScale,
	}
}

func (l *loop) formulaText(u *use, f *formula) string {
	if f.kind == untouched {
		return "unchanged"
	}
	register := l.a.String(l.exprOf(f.register, f.bits, f.base))
	if f.kind == final {
		return register
	}
	variable := fmt.Sprint("iv", f.candidate)
	if f.post {
		variable += ".next"
	}
	if u.isTest() {
		return fmt.Sprintf("%s %s %s", variable, map[ir.Predicate]string{ir.EQ: "==", ir.NE: "!="}[u.test.holdsIf], register)
	}
	times := func(k int64, text string) string {
		if k == 1 {
			return text
		}
		return fmt.Sprintf("%d*%s", k, text)
	}
	parts := []string{times(f.scale, variable)}
	if !f.register.isZero() || f.base != 0 {
		parts = append(parts, times(f.links+f.stride, register))
	}
	if f.offset != 0 {
		parts = append(parts, fmt.Sprint(f.offset))
	}
	return strings.Join(parts, " + ")
}

// summary is the remark for a loop that was rewritten.
func (l *loop) summary(chosen solver.Solution, solutions []solver.Solution) string {
	before := l.costOf(solutions[slices.IndexFunc(solutions, func(s solver.Solution) bool { return s.Untouched })])
	after := l.costOf(chosen)
	return fmt.Sprintf("variables %d to %d, registers %d to %d, their instructions in each iteration %.3g to %.3g",
		before.Variables, after.Variables, before.Registers, after.Registers, before.Instructions, after.Instructions)
}
