// Package smt proves claims with an SMT solver, at the program's own widths and for any number of iterations.
//
// The function is modelled from the meaning of its instructions, with poison and undefined behaviour, and with its
// backedges cut: a loop's phis are unknowns, and so is the number of backedges taken. Any moment of a real run matches
// some path through that model, on which every instruction really ran and so was defined. What is known about the
// unknowns comes from invariants. These are guessed, and then proved together by induction over time: each must hold
// on entering its loop and after a backedge, given that all held at every header before. One that fails is dropped and
// the rest are tried again (Flanagan and Leino's Houdini). A claim is proved when it follows from the survivors.
//
// Each goal is put first in integer arithmetic, where products and quotients are easy, and then in bit-vectors, where
// masks and shifts are. The model allows more than can really happen, so a counterexample from the solver is only a
// hint: a claim is refuted when running the function on it contradicts the claim.
package smt

import (
	"context"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// The limits. A claim beyond one is undecided.
const (
	maxBits   = 256
	maxDegree = 3 // C(k, 3) modulo 2^n is decided by k modulo 2^(n+1), which the iteration count keeps

	trialInputs = 128     // generated arguments on which an unproved claim is tried
	trialSteps  = 500_000 // shared among the arguments of one trial
)

// A Solver runs an SMT-LIB script and returns what it prints. Running out of time is an answer, not an error.
type Solver func(script string) (string, error)

// Verdict says what became of a claim.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Proved
	Refuted
)

// String returns the verdict as a lower-case word.
func (v Verdict) String() string { return [...]string{"undecided", "proved", "refuted"}[v] }

// An Outcome is the result of trying to prove one claim.
type Outcome struct {
	Claim   *claim.Claim
	Verdict Verdict
	Why     string      // what stopped the proof, or what the refuting run did
	Args    []apint.Int // of the refuting run
	Script  string      // the queries, or "" if the claim cannot be stated
}

type prover struct {
	*claim.Set
	ctx         context.Context
	solve       Solver
	counterBits int
	unsupported string // why nothing about this function can be stated
	models      map[bool]*model
	invariants  []*invariant
	answers     map[string]string
	err         error
}

// Prove decides counts, maxima, exit values and no-wrap facts of the function that a analyses. It takes only guesses
// from a. Without a solver it states the claims and leaves them undecided.
func Prove(ctx context.Context, a *scev.Analysis, claims *claim.Set, solve Solver) ([]Outcome, error) {
	p := &prover{Set: claims, ctx: ctx, solve: solve, models: map[bool]*model{}, answers: map[string]string{}}
	if p.survey(a); p.unsupported == "" && len(p.Claims) > 0 {
		p.guessInvariants(a)
		p.proveInvariants()
	}
	outcomes := make([]Outcome, len(p.Claims))
	for i := range outcomes {
		outcomes[i] = p.decide(&p.Claims[i])
	}
	return outcomes, p.err
}

// survey sizes the iteration counts for the widest word that they can meet.
func (p *prover) survey(a *scev.Analysis) {
	widest, layout := 1, p.F.Module.Layout
	widen := func(e expr.Expr) bool {
		widest = max(widest, p.X.Bits(e))
		return false
	}
	for v := range p.F.AllInstrs() {
		for _, operand := range append([]ir.Value{v}, p.F.Args(v)...) {
			widest = max(widest, bitsOf(p.F, operand))
			if t := p.F.Type(operand); t.IsPointer() && layout.IndexBits(t) != layout.PointerBits(t) {
				p.unsupported = "pointers are wider than their offsets"
			}
		}
		if p.G.LoopOfValue(v) != flow.NoLoop {
			p.X.Any(a.Of(v), widen)
		}
	}
	for _, c := range p.Claims {
		for _, e := range append([]expr.Expr{c.Expr, c.Other}, c.Given...) {
			if e != expr.None {
				p.X.Any(e, widen)
			}
		}
	}
	p.counterBits = widest + 1
	if widest > maxBits {
		p.unsupported = "an integer is too wide"
	} else if p.G.Irreducible(flow.NoLoop) {
		p.unsupported = "the function has a cycle that is no natural loop"
	}
}

// inScope reports whether e can be stated just before an instruction.
func (p *prover) inScope(e expr.Expr, at ir.Value) bool {
	return statable(p.X, p.G, e, at) && unmodelledRead(p.F, p.G, p.X, e) == ""
}

func statable(x *expr.Arena, g *flow.Graph, e expr.Expr, at ir.Value) bool {
	return e != expr.None && !x.Any(e, func(part expr.Expr) bool {
		switch x.Kind(part) {
		case expr.Unknown:
			return !g.DefDominates(x.Value(part), at)
		case expr.Load:
			return !g.Dominates(g.Header(x.EntryOf(part)), g.BlockOf(at)) || !statable(x, g, x.Address(part), at)
		case expr.AddRec:
			return !g.InLoop(x.Loop(part), g.BlockOf(at)) || len(x.Args(part)) > maxDegree+1
		default:
			return x.Kind(part) != expr.Constant && len(x.Args(part)) == 0
		}
	})
}

// obstacle says why a claim cannot be stated, or returns "".
func (p *prover) obstacle(c *claim.Claim) string {
	places := []ir.Value{p.F.FirstNonPhi(p.G.Header(c.Loop))}
	switch {
	case p.unsupported != "":
		return p.unsupported
	case p.Called:
		return "it may rest on the objects that the callers pass"
	case c.Kind == claim.NoWrap && c.Loop != flow.NoLoop && (p.X.IsAffine(c.Expr, c.Loop) || c.Flags == scev.NUW || c.Flags == scev.NSW):
		places[0] = c.At
	case c.Kind == claim.Descent:
		return ""
	case c.Kind == claim.Relation && c.At == places[0] && p.inScope(c.Other, c.At):
	case c.Kind == claim.ExitValue:
		places = nil
		for _, exit := range p.G.Exits(c.Loop) {
			if p.Covers(c, exit) {
				places = append(places, p.F.Terminator(exit.From))
			}
		}
	case c.Kind > claim.Maximum || c.Strict:
		return "this kind of claim is not modelled"
	}
	for _, e := range append([]expr.Expr{c.Expr}, c.Given...) {
		if why := unmodelledRead(p.F, p.G, p.X, e); why != "" {
			return why + ", which is not modelled; running can test it"
		}
		if slices.ContainsFunc(places, func(at ir.Value) bool { return !p.inScope(e, at) }) {
			return "its expression is not modelled"
		}
	}
	return ""
}

func (p *prover) proveInvariants() {
	for settled := false; !settled; {
		settled = true
		for _, inv := range p.invariants {
			if inv.given || inv.dropped {
				continue
			}
			var answer string
			if inv.proofs, answer = p.attemptAll(p.induction(inv)); answer != "unsat" {
				inv.dropped, settled = true, false
			}
		}
	}
}

// attemptAll stops at the first goal that is not proved.
func (p *prover) attemptAll(goals []goal) (queries []*query, answer string) {
	for _, g := range goals {
		var q *query
		q, answer = p.attempt(g)
		if queries = append(queries, q); answer != "unsat" {
			break
		}
	}
	return queries, answer
}

func (p *prover) decide(c *claim.Claim) Outcome {
	outcome := Outcome{Claim: c, Why: p.obstacle(c)}
	if outcome.Why != "" {
		return outcome
	}
	goals := p.goalsOf(c)
	queries, answer := p.attemptAll(goals)
	outcome.Script = document(p.Describe(c), queries)
	switch {
	case p.solve == nil:
		outcome.Why = "no solver was run"
	case answer == "unsat":
		outcome.Verdict = Proved
	case p.refute(&outcome, goals[len(queries)-1]):
	case answer == "sat":
		outcome.Why = "it does not follow from the invariants that were proved"
	default:
		outcome.Why = "the solver gave up"
	}
	return outcome
}
