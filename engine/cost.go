package engine

import (
	"math/big"

	"scevscript/engine/internal/cost"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/scev"
)

// A Growth is an order of growth, such as O(n*log(n)). Two are compared as all their variables grow together, so O(w*h)
// ranks with O(n^2). The zero Growth is unknown.
type Growth struct {
	text string
	rank poly.Rank
}

// ParseGrowth reads an order of growth as [Growth.String] writes it.
func ParseGrowth(text string) (Growth, error) {
	rank, err := poly.ParseRank(text)
	if err != nil {
		return Growth{}, err
	}
	return Growth{text, rank}, nil
}

// IsZero reports whether g is unknown.
func (g Growth) IsZero() bool { return g.text == "" }

// String returns text such as "O(n^2 + m)".
func (g Growth) String() string {
	if g.IsZero() {
		return none
	}
	return g.text
}

// Compare returns a negative number if g grows more slowly than other, and a positive one if faster. What is unknown comes last.
func (g Growth) Compare(other Growth) int {
	switch {
	case g.IsZero() == other.IsZero():
		return g.rank.Compare(other.rank)
	case g.IsZero():
		return 1
	}
	return -1
}

// Exceeds reports whether g grows faster than other.
func (g Growth) Exceeds(other Growth) bool { return g.Compare(other) > 0 }

// A Cost bounds the work of one call of a function, in the function and all that it calls. It holds for a call without
// undefined behaviour that goes on until it reaches a block with no successors.
type Cost struct {
	// Steps bounds the loop bodies begun and the recursive calls made, by a formula over Terms, which are read on entry.
	// It is "" if there is no such bound.
	Steps string
	Terms []string
	// Growth also includes what the standard libraries are known to take. It may speak of what no term can, such as
	// the length of a list.
	Growth   Growth
	Excludes []string   // the functions without a body that it may call, whose steps are not counted
	Why      string     // a stable code, if Steps or Growth is missing
	Chain    []CostLink // leads to the leading term of Growth, or to what has no bound

	steps *poly.Sum // if there are Steps
}

// StepsAt returns the value of Steps, given those of the Terms. It is nil if there are no Steps, or if they need a
// term that is missing or a number that the term cannot be.
func (c Cost) StepsAt(values map[string]*big.Int) *big.Int {
	if c.steps == nil {
		return nil
	}
	return valueAt(*c.steps, cost.Term, values)
}

// String returns the order of growth, or why that is unknown.
func (c Cost) String() string {
	if c.Growth.IsZero() {
		return unknownBecause(c.Why)
	}
	return c.Growth.String()
}

// A CostLink is a loop or a call on the way to some work.
type CostLink struct {
	Function Function
	Loop     Loop   // zero for a call
	Call     Value  // zero for a loop
	Callee   string // the symbol that the call leads to, or the library routine that either is part of; or ""
}

// indirectCall stands among a Cost's Excludes for whatever a pointer to a function may lead to outside the input.
const indirectCall = "(indirect call)"

// Cost bounds the work of one call of f. Assumptions are not used.
func (f Function) Cost() (_ Cost, err error) {
	defer guard(&err)
	body, err := f.fn.body()
	if err != nil {
		return Cost{}, err
	}
	var found *cost.Cost
	m := f.fn.module
	if err := m.withCosts(func(a *cost.Analysis) (err error) { found, err = a.Of(body); return err }); err != nil {
		return Cost{}, err
	}
	c := Cost{Why: string(found.Steps.Why), Chain: mapped(found.Work.Chain, m.linked.link)}
	if found.Steps.Named {
		steps := found.Steps.Written.Defined()
		c.Steps, c.Terms, c.steps = steps.Format(cost.Name), found.Steps.Terms(), &steps
	} else if c.Why == "" {
		c.Why = "no-term"
	}
	if found.Work.Why == "" {
		order := found.Work.Written.Order(cost.Name)
		c.Growth = Growth{order.String(), order.Rank()}
	} else {
		c.Why = string(found.Work.Why)
	}
	for _, symbol := range found.Excludes {
		if symbol == "" {
			symbol = indirectCall
		}
		c.Excludes = append(c.Excludes, symbol)
	}
	return c, nil
}

// An Operation is one use of a routine of the C, C++ or Rust library whose cost is known. The zero Operation is none.
type Operation struct {
	Name      string  // such as "strlen" or "vector::erase"
	Container string  // how the source writes the one that it goes through, or ""
	Arguments []Value // zero for each that inlining has lost
}

// IsZero reports whether there is no operation.
func (op Operation) IsZero() bool { return op.Name == "" }

// String returns the routine's name.
func (op Operation) String() string { return op.Name }

// Operation returns the one that the call v is, or that it has been inlined as part of.
func (v Value) Operation() (op Operation, err error) {
	defer guard(&err)
	if err := v.Err(); err != nil || !v.fn.ir.Op(v.id).IsCall() {
		return op, err
	}
	return v.fn.operation(func(a *cost.Analysis) (cost.Operation, error) { return a.OperationOf(v.fn.ir, v.id) })
}

// Operation returns the one that l has been inlined as part of.
func (l Loop) Operation() (op Operation, err error) {
	defer guard(&err)
	if err := l.Err(); err != nil {
		return op, err
	}
	return l.fn.operation(func(a *cost.Analysis) (cost.Operation, error) { return a.OperationOfLoop(l.fn.ir, l.header) })
}

func (fn *function) operation(ask func(*cost.Analysis) (cost.Operation, error)) (Operation, error) {
	var found cost.Operation
	err := fn.module.withCosts(func(a *cost.Analysis) (err error) { found, err = ask(a); return err })
	return Operation{found.Name, found.Container, mapped(found.Arguments, fn.value)}, err
}

// ListHead returns the node from which l follows one link after another, if it is such a walk.
func (l Loop) ListHead() (head Value, err error) {
	defer guard(&err)
	if err := l.Err(); err != nil {
		return head, err
	}
	err = l.fn.module.withCosts(func(a *cost.Analysis) error {
		id, err := a.ListHead(l.fn.ir, l.header)
		head = l.fn.value(id)
		return err
	})
	return head, err
}

// withCosts asks the costs of m's program, which are kept until any of its functions is edited or the question fails.
func (m *Module) withCosts(ask func(*cost.Analysis) error) error {
	edits := m.program().Edits()
	p := m.linked
	a := p.costs
	if p.costs = nil; a == nil || p.costed != edits {
		a = cost.New(costProgram{p.Program, p})
	}
	if err := ask(a); err != nil {
		return err
	}
	p.costs, p.costed = a, m.program().Edits()
	return nil
}

// functionOf returns the function of any of the program's modules.
func (p *program) functionOf(f *ir.Func) *function {
	for _, m := range p.modules {
		if m.ir == f.Module {
			return m.functionOf(f)
		}
	}
	return nil
}

func (p *program) link(l cost.Link) CostLink {
	fn := p.functionOf(l.In)
	link := CostLink{Function: Function{fn}, Call: fn.value(l.Call), Callee: l.Callee}
	if l.Header != 0 {
		link.Loop = Loop{fn, l.Header}
	}
	return link
}

// A costProgram is a program as package cost sees it.
type costProgram struct {
	*memory.Program
	of *program
}

func (p costProgram) Load(f *ir.Func) (cyclic bool, err error) {
	g, err := p.of.functionOf(f).graph()
	return err == nil && (g.NumLoops() > 0 || len(g.Cycles()) > 0), err
}

func (p costProgram) Evolution(f *ir.Func) (*scev.Analysis, error) {
	s, err := p.of.functionOf(f).analysis()
	if err != nil {
		return nil, err
	}
	return s.Analysis, nil
}
