package indvars_test

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/indvars"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
	"scevscript/engine/internal/verify"
)

var (
	seeds     = flag.Int("seeds", 400, "how many generated programs to try")
	perFamily = flag.Int("variants", 250, "how many variants of each template to try; 0 for all")
)

// A result is a function before and after the pass.
type result struct {
	before, after *ir.Func
	remarks       []pass.Remark
}

// transform runs the pass on the first function of text, and checks that it is still valid.
func transform(t *testing.T, text string, options indvars.Options) result {
	t.Helper()
	f := irtest.Func(t, text)
	r := result{before: f.Module.Clone().Func(f.Global.Name), after: f}
	unit := &pass.Unit{Ctx: t.Context(), F: f, Target: target.X86(), Remarks: func(m pass.Remark) { r.remarks = append(r.remarks, m) }}
	if err := indvars.Pass(options).Run(unit); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	g := flow.Analyze(f)
	if err := verify.Func(f, g); err != nil {
		t.Fatalf("%v in\n%s\nmade from\n%s", err, r, text)
	}
	if loopform.LCSSA(f, g) {
		t.Fatalf("the pass left LCSSA form, and these phis restore it:\n%s\nmade from\n%s", r, text)
	}
	return r
}

// simplify is transform, and also runs both versions on every input of up to eight bits.
func simplify(t *testing.T, text string, options indvars.Options) result {
	t.Helper()
	r := transform(t, text, options)
	r.compare(t, interp.Inputs(r.before, interptest.Inputs, 1), 300)
	return r
}

// compare fails unless the new function may replace the old. Many loops here never end, so the
// runs are cut short.
func (r result) compare(t *testing.T, inputs [][]apint.Int, steps int) {
	t.Helper()
	c := interp.Compare(t.Context(), r.before, r.after, inputs, interp.Options{Stubs: true, Steps: steps})
	if c.Difference != "" || c.Same == 0 && c.Skip.Status == interp.Unsupported {
		t.Fatalf("on %v: %s %v\n%s\n%s", c.Args, c.Difference, c.Skip, irtext.Function(r.before), r)
	}
}

func (r result) String() string { return irtext.Function(r.after) }

// says reports whether a remark has the given code, or the given words in its message.
func (r result) says(words string) bool {
	return slices.ContainsFunc(r.remarks, func(m pass.Remark) bool { return m.Code == words || strings.Contains(m.Message, words) })
}

// inLoops counts the instructions in loops that have one of the operations.
func (r result) inLoops(ops ...ir.Op) int {
	g, n := flow.Analyze(r.after), 0
	for v := range r.after.AllInstrs() {
		if g.LoopOfValue(v) != flow.NoLoop && slices.Contains(ops, r.after.Op(v)) {
			n++
		}
	}
	return n
}

func (r result) expect(t *testing.T, ok bool, what string) {
	t.Helper()
	if !ok {
		t.Errorf("want %s in\n%s\nwith remarks %+v", what, r, r.remarks)
	}
}

// variants returns the texts that a template stands for: one for each choice in every «a|b|c».
func variants(template string) []string {
	head, rest, found := strings.Cut(template, "«")
	if !found {
		return []string{template}
	}
	choices, tail, _ := strings.Cut(rest, "»")
	var texts []string
	for _, end := range variants(tail) {
		for choice := range strings.SplitSeq(choices, "|") {
			texts = append(texts, head+choice+end)
		}
	}
	return texts
}

// sweep checks a fixed sample of the variants on every input, and that each of the remarks is left on some variant.
func sweep(t *testing.T, template string, remarks ...string) {
	t.Helper()
	t.Parallel()
	missing, texts := slices.Clone(remarks), variants(template+useDeclarations)
	if *perFamily > 0 && *perFamily < len(texts) {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(texts), reflect.Swapper(texts))
		texts = texts[:*perFamily]
	}
	for _, text := range texts {
		missing = slices.DeleteFunc(missing, simplify(t, text, indvars.Options{}).says)
	}
	if len(missing) > 0 {
		t.Errorf("no variant got the remarks %q", missing)
	}
}

const useDeclarations = `
declare void @use1(i1)
declare void @use4(i4)
declare void @use8(i8)
declare void @use64(i64)
`

func TestGeneratedNestsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		r := transform(t, gen.Program(seed, gen.Varied(seed)), indvars.Options{})
		r.compare(t, interp.Inputs(r.before, 24, seed), 2000)
		r.expect(t, len(r.remarks) >= flow.Analyze(r.before).NumLoops(), "a remark for each loop")
	}
}
