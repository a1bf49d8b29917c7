package engine

import (
	"fmt"
	"math"
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/lsr"
)

// A Reduction is what strength reduction knows of one loop. Its expressions treat the values from before the loop as
// unknowns, since that is how the pass builds on them.
type Reduction struct {
	Loop       Loop
	Trips      float64 // the iterations over which setup is spread
	Uses       []ReductionUse
	Candidates []ReductionCandidate
	Solutions  []*ReductionSolution // cheapest first; the untouched loop is always one of them
	Complete   bool                 // the search ended within its budget

	// Only [Function.Reductions] fills in the outcome.
	Chosen  int    // an index into Solutions, or -1
	Why     string // the code of the pass's remark, such as "reduced" or "no-variables"
	message string
}

// A ReductionUse is a place where the program needs a value that is linear in the loop's iteration.
type ReductionUse struct {
	Kind      string // "address", "exit", "compare", "value" or "outside"
	Value     Value  // the linear value, or the comparison
	Expr      Expr
	Text      string // the value and its expression
	Users     []Value
	Offsets   []int64 // of an address, for each user: the bytes from Expr
	Frequency float64 // how often it runs in one iteration
}

// A ReductionCandidate is an induction variable that the loop could have.
type ReductionCandidate struct {
	Index  int
	Expr   Expr
	Text   string
	Origin string // "existing", "use", "from-zero", "to-zero" or "added"
	Phi    Value  // if it exists
	Vetoed bool
}

// A ReductionSolution is a set of variables, with a formula for each use.
type ReductionSolution struct {
	Variables []ReductionCandidate
	Formulas  []string // for each use; candidate n is written ivn
	Untouched bool
	Cost      ReductionCost
}

// A ReductionCost is the estimated price of a loop's linear values. It leaves out the rest of the loop.
type ReductionCost struct {
	Instructions float64 // in each iteration
	Multiplies   float64 // those of them that multiply
	Indexed      float64 // accesses whose address has two registers
	Spills       float64 // instructions in each iteration for want of registers
	Setup        float64 // instructions each time that the loop is entered
	Registers    int
	Variables    int
	Total        float64 // the weighted sum, with Setup divided by the expected trips
	Fused        float64 // those of the Instructions that need no execution unit: fused compares and renamed copies
}

func (s *snapshot) reduction(p *lsr.Plan) *Reduction {
	text := func(e expr.Expr) string {
		if e == expr.None {
			return "?"
		}
		return s.String(e)
	}
	r := &Reduction{Loop: Loop{s.fn, p.Header}, Trips: p.Trips, Complete: p.Complete, Chosen: -1}
	for _, u := range p.Uses {
		v := s.fn.value(u.Value)
		r.Uses = append(r.Uses, ReductionUse{
			u.Kind.String(), v, s.expr(u.Expr), v.String() + ": " + text(u.Expr), mapped(u.Users, s.fn.value), u.Offsets, u.Frequency,
		})
	}
	for i, c := range p.Candidates {
		r.Candidates = append(r.Candidates, ReductionCandidate{i, s.expr(c.Expr), text(c.Expr), c.Origin.String(), s.fn.value(c.Phi), c.Vetoed})
	}
	for _, found := range p.Solutions {
		variables := mapped(found.Variables, func(i int) ReductionCandidate { return r.Candidates[i] })
		r.Solutions = append(r.Solutions, &ReductionSolution{variables, found.Formulas, found.Untouched, ReductionCost(found.Cost)})
	}
	return r
}

// String names the loop.
func (r *Reduction) String() string { return "the reduction of " + r.Loop.String() }

// Choice returns the solution that was applied, or nil if the loop had none.
func (r *Reduction) Choice() *ReductionSolution {
	if r.Chosen < 0 {
		return nil
	}
	return r.Solutions[r.Chosen]
}

// Second returns the cheapest solution that was not chosen, or nil.
func (r *Reduction) Second() *ReductionSolution {
	for i, s := range r.Solutions {
		if i != r.Chosen && r.Chosen >= 0 {
			return s
		}
	}
	return nil
}

// Explain says what was chosen, what came second, and why.
func (r *Reduction) Explain() string {
	chosen, second := r.Choice(), r.Second()
	if chosen == nil {
		return "left alone: " + r.message
	}
	var b strings.Builder
	r.describe(&b, "chosen", chosen)
	if second == nil {
		return b.String() + "why: nothing else serves its uses"
	}
	r.describe(&b, "second", second)
	switch differences := chosen.Cost.against(second.Cost); {
	case r.Chosen != 0:
		b.WriteString("why: the caller ranked it above a cheaper solution")
	case differences == "":
		b.WriteString("why: the two cost the same, and this one changes less or was found first")
	default:
		b.WriteString("why: it has " + differences)
	}
	if !r.Complete {
		b.WriteString("\nthe search ran out of budget, so a cheaper solution may exist")
	}
	return b.String()
}

func (r *Reduction) describe(b *strings.Builder, title string, s *ReductionSolution) {
	if s.Untouched {
		title += " (the loop as it is)"
	}
	fmt.Fprintf(b, "%s: %s\n", title, s.Cost)
	for _, v := range s.Variables {
		fmt.Fprintf(b, "  iv%d = %s\n", v.Index, v.Text)
	}
	for i, formula := range s.Formulas {
		if !s.Untouched {
			fmt.Fprintf(b, "  %s %s -> %s\n", r.Uses[i].Kind, r.Uses[i].Text, formula)
		}
	}
}

type costPart struct {
	name   string
	amount float64
}

func (c ReductionCost) parts() []costPart {
	return []costPart{
		{"instructions", c.Instructions}, {"multiplies", c.Multiplies}, {"fused", c.Fused}, {"indexed", c.Indexed},
		{"spills", c.Spills}, {"setup", c.Setup}, {"registers", float64(c.Registers)}, {"variables", float64(c.Variables)},
	}
}

// String gives the total, and the parts that are not zero.
func (c ReductionCost) String() string {
	var parts []string
	for _, p := range c.parts() {
		if p.amount != 0 {
			parts = append(parts, fmt.Sprintf("%s %.3g", p.name, p.amount))
		}
	}
	return fmt.Sprintf("cost %.2f (%s)", c.Total, strings.Join(parts, ", "))
}

// against lists the parts in which c differs from other.
func (c ReductionCost) against(other ReductionCost) string {
	const negligible = 0.005
	var differences []string
	for i, theirs := range other.parts() {
		if ours := c.parts()[i]; math.Abs(ours.amount-theirs.amount) > negligible {
			differences = append(differences, fmt.Sprintf("%s %.3g against %.3g", ours.name, ours.amount, theirs.amount))
		}
	}
	return strings.Join(differences, ", ")
}
