package smt

import (
	"math/big"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/check"
	"scevscript/engine/internal/interp"
)

// refute looks for arguments on which running the function contradicts the claim: among generated ones, and among the
// solver's counterexamples to a goal, shortest first.
func (p *prover) refute(outcome *Outcome, g goal) bool {
	contradicts := func(inputs [][]apint.Int) bool {
		report := check.One(p.ctx, p.With(*outcome.Claim), inputs, interp.Options{Steps: trialSteps / len(inputs), Stubs: true})
		for _, finding := range report.Refuted() {
			outcome.Verdict, outcome.Why, outcome.Args = Refuted, finding.Seen, finding.Args
		}
		return outcome.Verdict == Refuted
	}
	if contradicts(interp.Inputs(p.F, trialInputs, 1)) {
		return true
	}
	for _, iterations := range []int{0, 4, 1000} {
		for _, bitVectors := range []bool{false, true} {
			if args, ok := p.counterexample(g, bitVectors, iterations); ok && contradicts([][]apint.Int{args}) {
				return true
			}
		}
	}
	return false
}

// counterexample asks for the arguments of a path on which the goal fails within so many iterations of each loop.
func (p *prover) counterexample(g goal, bitVectors bool, iterations int) ([]apint.Int, bool) {
	m := p.modelFor(bitVectors)
	var easy []formula
	for _, k := range m.iteration[1:] {
		easy = append(easy, m.atMost(k, small(iterations)))
	}
	for _, param := range p.F.Params() {
		if m.bits(param) > 0 {
			easy = append(easy, m.not(m.of(param).poison))
		}
	}
	q := p.pose(g, approach{bitVectors: bitVectors}, easy...)
	text := q.text + "(check-sat)\n"
	if p.ask(text) != "sat" {
		return nil, false
	}
	var asked []int
	for i, param := range p.F.Params() {
		if m.bits(param) > 0 && q.cone.has(m.of(param).text) {
			asked, text = append(asked, i), text+"(get-value ("+m.of(param).text+"))\n"
		}
	}
	lines := strings.Split(p.ask(text), "((")[1:]
	if len(lines) != len(asked) {
		return nil, false
	}
	return p.arguments(asked, lines), true
}

// arguments reads values such as "t1 (- 5)))" and "t2 #x0f))". Pointers keep their distances from the first.
func (p *prover) arguments(params []int, values []string) []apint.Int {
	args := make([]apint.Int, len(p.F.Params()))
	var origin *apint.Int
	for i, param := range params {
		_, text, _ := strings.Cut(values[i], " ")
		n := new(big.Int)
		n.SetString(strings.NewReplacer("#", "0", "(", "", ")", "", " ", "", "\n", "").Replace(text), 0)
		arg, v := apint.FromBig(n), p.F.Params()[param]
		if p.F.Type(v).IsPointer() {
			if origin == nil {
				first := arg
				origin = &first
			}
			arg = arg.Sub(*origin)
		}
		args[param] = arg.Signed(bitsOf(p.F, v))
	}
	return args
}
