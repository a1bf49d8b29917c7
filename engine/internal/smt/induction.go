package smt

import (
	"context"
	"regexp"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// A proof of refinement runs both functions on symbols, with each loop cut, and with paired loops sharing their
// iteration, memory and world. It goes through stages in the order of the program: each loop is entered, and after its
// inner loops is repeated; at last the functions end. A stage shows that the replacement has been defined so far, that
// both take the step or neither does, with the same memory and world, and that the loop's guesses hold after it. Later
// stages assume what earlier ones showed, so together they are an induction over the time of any run of the original.
//
// The original is assumed to be defined, also further along the path than a stage has come, where it is taken to be in
// the first iteration of each loop: that is how the run really goes on. A loop without a partner has to end.

// The solver's work, in its own units, on one question.
const (
	guessWork = 1_500_000
	goalWork  = 4_000_000
	maxRounds = 60

	maxProofInstructions = 4000
	hintIterations       = 200_000
)

// A Proof is what came of trying to prove a refinement.
type Proof struct {
	Proved bool
	Why    string           // what stopped it
	Hint   *interp.Scenario // arguments on which it might fail, or nil
}

// An induction is one attempt at a proof, in one theory.
type induction struct {
	*script
	subjects    [2]Subject
	analyses    [2]*scev.Analysis
	solve       Solver
	links       []*link
	linkOf      [2]map[flow.Loop]*link
	counterBits int
	dropped     map[string]bool // guesses that have failed

	// Made anew in each round:
	runs     [2]*execution
	cuts     map[*link][]*cut
	counters map[*link]number
	axioms   map[formula]bool
	poisoned map[string]formula
	stages   []*stage
}

// Refines tries to prove that the second function may replace the first, for every input and any number of iterations,
// given that the functions which they call do the same in both. It takes only guesses from the analyses.
func Refines(ctx context.Context, subjects [2]Subject, analyses [2]*scev.Analysis, solve Solver) (Proof, error) {
	widest, why := modellable(subjects)
	if why == "" {
		why = differentPromises(subjects)
	}
	if why != "" {
		return Proof{Why: why}, nil
	}
	var proof Proof
	abstracted := true
	for _, theory := range []script{{linear: true}, {}, {bitVectors: true}} {
		if !theory.linear && !abstracted || ctx.Err() != nil {
			break
		}
		p := &induction{script: &theory, subjects: subjects, analyses: analyses, solve: solve, counterBits: widest + 1}
		attempt, undecided, err := p.prove(ctx)
		if attempt.Proved || err != nil {
			return attempt, err
		}
		if proof.Why == "" || attempt.Hint != nil {
			proof = attempt
		}
		abstracted = p.abstracted || undecided
	}
	return proof, nil //nolint:nilerr // running out of time is an answer
}

// modellable returns the widest integer in two functions, or says why they cannot be run on symbols.
func modellable(subjects [2]Subject) (widest int, why string) {
	for _, s := range subjects {
		layout, size := s.F.Module.Layout, 0
		for v := range s.F.AllInstrs() {
			size++
			for _, operand := range append([]ir.Value{v}, s.F.Args(v)...) {
				widest = max(widest, bitsOf(s.F, operand))
				if t := s.F.Type(operand); t.IsPointer() && (layout.IndexBits(t) != layout.PointerBits(t) || layout.PointerBits(t) > maxAddressBits) {
					return 0, "pointers are wider than their offsets"
				}
			}
		}
		switch {
		case widest > maxBits:
			return 0, "an integer is too wide"
		case size > maxProofInstructions:
			return 0, "the function is too large for the solver"
		case s.G.Irreducible(flow.NoLoop):
			return 0, "the function has a cycle that is no natural loop"
		case layout.Text != subjects[original].F.Module.Layout.Text:
			return 0, "the data layouts differ"
		}
	}
	return max(widest, maxAddressBits), ""
}

var (
	modelledAttributes = regexp.MustCompile(`\b(noundef|nonnull|range\(.*?\)) `)
	personality        = regexp.MustCompile(` personality [^!{\n]*`)
)

// differentPromises compares the attributes of two functions, but for those that have a rule.
func differentPromises(subjects [2]Subject) string {
	var texts, personalities [2]string
	for side, s := range subjects {
		g := s.F.Global
		ruled := func(attrs *ir.Attrs, t ir.Type) string {
			if t.IsInt() || t.IsPointer() {
				return "," + modelledAttributes.ReplaceAllString(attrs.Text+" ", "")
			}
			return "," + attrs.Text
		}
		text := g.Conv + g.FnAttrs().Text + ruled(g.ResultAttrs(), s.F.ResultType())
		for i, p := range s.F.Params() {
			text += ruled(g.ParamAttrs(i), s.F.Type(p))
		}
		texts[side] = comment(s.Resolve(text))
		if g.Personality {
			personalities[side] = personality.FindString(s.Resolve(string(g.AppendRef(nil))))
		}
	}
	if texts[original] != texts[replacement] || personalities[original] != personalities[replacement] && !slices.Contains(personalities[:], "") {
		return "the attributes of the function differ"
	}
	return ""
}

func (p *induction) index(links []*link) {
	for _, k := range links {
		p.linkOf[original][k.loops[original]], p.linkOf[replacement][k.loops[replacement]] = k, k
		p.index(k.inner)
	}
}

// prove tries the ways to align each pair of loops. It also reports whether the solver gave up on some question.
func (p *induction) prove(ctx context.Context) (first Proof, undecided bool, err error) {
	p.links, p.linkOf = linkLoops(p.subjects, [2]flow.Loop{}, [2]bool{true, true}), [2]map[flow.Loop]*link{{}, {}}
	p.index(p.links)
	for ctx.Err() == nil {
		p.dropped = map[string]bool{}
		failed, err := p.attempt(ctx)
		if failed == nil || err != nil {
			return Proof{Proved: err == nil}, false, err
		}
		if undecided = undecided || failed.undecided; first.Why == "" {
			first = Proof{Why: failed.why, Hint: failed.hint}
		}
		if failed.link == nil || len(failed.link.alignments) == 1 || failed.undecided {
			break
		}
		failed.link.alignments = failed.link.alignments[1:]
	}
	return first, undecided, nil
}

// A failure says where a proof stopped.
type failure struct {
	why       string
	link      *link
	undecided bool
	hint      *interp.Scenario
}

// attempt drops guesses until the rest are inductive (Flanagan and Leino's Houdini), and then proves the goals.
func (p *induction) attempt(ctx context.Context) (*failure, error) {
	for round := 0; round < maxRounds && ctx.Err() == nil; round++ {
		if why := p.build(); why != "" {
			return &failure{why: why}, nil
		}
		settled, err := p.checkGuesses()
		if err != nil {
			return nil, err
		}
		if settled {
			return p.checkGoals()
		}
	}
	return &failure{why: "the invariants were not settled in time", undecided: true}, nil
}

// checkGuesses drops those that fail, and reports whether there were none.
func (p *induction) checkGuesses() (settled bool, err error) {
	dropped := len(p.dropped)
	hard, err := p.askGuesses(func(s *stage) [][]statement { return [][]statement{s.guesses} })
	if err == nil && len(hard) > 0 && len(p.dropped) == dropped {
		hard, err = p.askGuesses(func(s *stage) (singly [][]statement) {
			if len(s.guesses) > 1 && slices.Contains(hard, s) {
				return slices.Collect(slices.Chunk(s.guesses, 1))
			}
			return nil
		})
	}
	return len(p.dropped) == dropped && len(hard) == 0, err
}

// askGuesses asks about each stage's guesses in groups. It returns the stages with a group of several that is undecided.
func (p *induction) askGuesses(groups func(*stage) [][]statement) (hard []*stage, err error) {
	type question struct {
		stage *stage
		group []statement
	}
	var questions []question
	q := p.newSession()
	q.assume(sortedKeys(p.axioms)...)
	for _, s := range p.stages {
		q.assume(s.assumed...)
		q.assume(formulas(s.goals)...)
		for _, group := range groups(s) {
			if all := p.and(formulas(group)...); all != truth {
				q.ask(guessWork, []formula{s.ahead, p.not(all)}, texts(formulas(group))...)
				questions = append(questions, question{s, group})
			}
		}
		q.assume(s.shown...)
	}
	answers, err := q.run(p.solve)
	for i, a := range answers {
		group := questions[i].group
		failing := slices.DeleteFunc(slices.Clone(group), func(g statement) bool { return !a.fails(g.formula) && len(group) > 1 })
		if a.verdict == "unsat" {
			continue
		} else if len(failing) == 0 {
			hard = append(hard, questions[i].stage)
		}
		for _, g := range failing {
			p.dropped[g.title] = true
		}
	}
	return hard, err
}

func (p *induction) checkGoals() (*failure, error) {
	var asked []failure
	var doubts [][]formula
	q := p.newSession()
	q.assume(sortedKeys(p.axioms)...)
	for _, s := range p.stages {
		if s.obstacle != "" {
			return &failure{why: s.obstacle, undecided: true}, nil
		}
		q.assume(s.assumed...)
		for _, goal := range s.goals {
			if goal.formula != truth {
				doubt := []formula{s.ahead, p.not(goal.formula)}
				q.ask(goalWork, doubt)
				q.assume(goal.formula)
				asked, doubts = append(asked, failure{why: goal.title, link: s.link}), append(doubts, doubt)
			}
		}
		q.assume(s.shown...)
	}
	answers, err := q.run(p.solve)
	i := slices.IndexFunc(answers, func(a answer) bool { return a.verdict != "unsat" })
	if i < 0 || err != nil {
		return nil, err
	}
	failed := &asked[i]
	if failed.undecided = answers[i].verdict != "sat"; failed.undecided {
		failed.why = "the solver gave up on whether " + failed.why
		return failed, nil
	}
	failed.why = "it does not follow from the invariants that " + failed.why
	failed.hint, err = p.hint(doubts[i])
	return failed, err
}

// hint returns integer arguments on which a goal fails within as many iterations as can be run.
func (p *induction) hint(doubt []formula) (*interp.Scenario, error) {
	e, q := p.runs[original], p.newSession()
	for _, s := range p.stages {
		q.assume(s.assumed...)
		if slices.ContainsFunc(s.goals, func(g statement) bool { return p.not(g.formula) == doubt[1] }) {
			break
		}
		q.assume(slices.Concat(formulas(s.goals), s.shown)...)
	}
	for _, s := range p.stages {
		if s.link != nil {
			q.assume(p.atMost(p.counters[s.link], small(hintIterations)))
		}
	}
	var wanted []string
	for _, param := range e.f.Params() {
		wanted = append(wanted, e.values[param].text)
		q.assume(p.not(e.values[param].poison))
	}
	q.ask(guessWork, doubt, wanted...)
	answers, err := q.run(p.solve)
	if answers[0].verdict != "sat" {
		return nil, err
	}
	hint := &interp.Scenario{Args: make([]interp.Argument, len(wanted))}
	for i, param := range e.f.Params() {
		if e.f.Type(param).IsInt() {
			hint.Args[i].Bits = answers[0].number(e.values[param].number, e.bits(param))
		}
	}
	return hint, err
}
