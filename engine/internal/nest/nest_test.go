package nest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/poly"
)

// smallInputs gives every integer parameter each value from -1 to 5, and every pointer the same address.
func smallInputs(f *ir.Func) [][]apint.Int {
	inputs := [][]apint.Int{nil}
	for _, param := range f.Params() {
		values := []int64{0}
		if f.Type(param).IsInt() {
			values = []int64{-1, 0, 1, 2, 3, 4, 5}
		}
		var longer [][]apint.Int
		for _, args := range inputs {
			for _, value := range values {
				longer = append(longer, append(args[:len(args):len(args)], apint.New(value)))
			}
		}
		inputs = longer
	}
	return inputs
}

func readModule(t testing.TB, path string) *ir.Module {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return irtest.Parse(t, string(text))
}

func TestExamplesOnAllSmallSizes(t *testing.T) {
	var seen tally
	for _, name := range []string{"kernels.ll", "kernels.O2.ll", "kernels.typed.ll", "matrix.ll", "matrix.O2.ll", "nests.ll", "search.ll"} {
		for _, f := range readModule(t, filepath.Join("../../../testdata", name)).Funcs {
			checkByRunning(t, f, smallInputs(f), &seen)
		}
	}
	if seen.exactTotals == 0 || seen.distances == 0 {
		t.Errorf("too little was put to the test: %+v", seen)
	}
}

// Each function of cases.ll follows comments that give its answers:
//
//	; total BLOCK: FORMULA [(REASON)]
//	; footprint ACCESS: START, END [(bound)]
//	; shape ACCESS: SUBSCRIPTS of EXTENTS
//	; dependence ACCESS ACCESS: DISTANCES
//	; directions ACCESS ACCESS: VECTORS
//
// An access goes by the name of its address.
func TestCases(t *testing.T) {
	m := readModule(t, "testdata/cases.ll")
	for i, text := range strings.Split(m.Text, "\n}\n")[:len(m.Funcs)] {
		f := m.Funcs[i]
		t.Run(f.Global.Name, func(t *testing.T) {
			n, asked := analyze(t, f), 0
			for line := range strings.Lines(text) {
				question, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
				if got, ok := n.answer(strings.Fields(question)); ok {
					if asked++; got != want {
						t.Errorf("%s: got %s, want %s", question, got, want)
					}
				}
			}
			if asked == 0 {
				t.Error("the case asks nothing")
			}
			checkByRunning(t, f, append(smallInputs(f), interp.Inputs(f, 64, 1)...), &tally{})
		})
	}
}

func (n *Analysis) answer(words []string) (string, bool) {
	if len(words) < 3 || words[0] != ";" {
		return "", false
	}
	access := func(i int) ir.Value {
		users := n.f.AppendUsers(nil, n.f.ValueNamed(words[i]))
		return users[slices.IndexFunc(users, func(v ir.Value) bool { address, _ := n.f.Access(v); return address != 0 })]
	}
	switch words[1] {
	case "total":
		total := n.Total(n.f.BlockNamed(words[2]), flow.NoLoop)
		if !total.Known {
			return string(total.Why), true
		}
		return strings.TrimSuffix(total.Sum.Format(n.name)+" ("+string(total.Why)+")", " ()"), true
	case "footprint":
		p, why := n.Footprint(access(2), flow.NoLoop)
		if why != "" {
			return string(why), true
		}
		return p.Start.Format(n.name) + ", " + p.End.Format(n.name) + map[bool]string{false: " (bound)"}[p.Exact], true
	case "shape":
		s, _ := n.Shape(access(2))
		return n.list(pointers(s.Subscripts)) + " of " + n.list(pointers(s.Extents)), true
	case "directions":
		return strings.Join(n.Directions(access(2), access(3), flow.NoLoop), " "), true
	case "dependence":
		return n.describe(n.Dependence(access(2), access(3), flow.NoLoop)), true
	}
	return "", false
}

func pointers(ps []poly.Poly) (result []*poly.Poly) {
	for i := range ps {
		result = append(result, &ps[i])
	}
	return result
}

func TestOracleRefutesFalseClaims(t *testing.T) {
	f := readModule(t, "../../../testdata/nests.ll").Func("smooth")
	for name, spoil := range map[string]func(*claims){
		"total": func(c *claims) {
			c.totals[counted{f.Entry(), flow.NoLoop}] = Total{Sum: poly.Sum{{Value: poly.Int(2)}}, Known: true}
		},
		"footprint too small": func(c *claims) { spoilAll(c.footprints, func(p *Footprint) { p.End = p.End.Plus(-1) }) },
		"footprint too large": func(c *claims) { spoilAll(c.footprints, func(p *Footprint) { p.End = p.End.Plus(1) }) },
		"subscript":           func(c *claims) { spoilAll(c.shapes, func(s *Shape) { s.Subscripts[0] = s.Subscripts[0].Plus(1) }) },
		"stride":              func(c *claims) { spoilAll(c.shapes, func(s *Shape) { s.Strides[0] = s.Strides[1] }) },
		"never":               func(c *claims) { spoilAll(c.dependences, func(d *Dependence) { d.Never = true }) },
		"direction":           func(c *claims) { spoilAll(c.directions, func(d *[]string) { *d = []string{"=="} }) },
		"distance":            func(c *claims) { spoilAll(c.dependences, func(d *Dependence) { slices.Reverse(d.Distances) }) },
	} {
		c := collectClaims(analyze(t, f))
		if spoil(c); c.refutation(t, smallInputs(f), &tally{}) == "" {
			t.Errorf("a false %s was not refuted", name)
		}
	}
}

func spoilAll[K comparable, V any](answers map[K]V, spoil func(*V)) {
	for key, answer := range answers {
		spoil(&answer)
		answers[key] = answer
	}
}

func TestAnswersDoNotDependOnTheOrderOfQuestions(t *testing.T) {
	for _, f := range readModule(t, "testdata/cases.ll").Funcs {
		shared, blocks := analyze(t, f), slices.Collect(f.Blocks())
		for _, b := range slices.Backward(blocks) {
			question := []string{";", "total", f.BlockName(b)}
			warm, _ := shared.answer(question)
			if cold, _ := analyze(t, f).answer(question); warm != cold {
				t.Errorf("@%s %s: %s when asked first, %s later", f.Global.Name, f.BlockRef(b), cold, warm)
			}
		}
	}
}

func BenchmarkTotals(b *testing.B) {
	m := readModule(b, "../../../testdata/nests.ll")
	for b.Loop() {
		for _, f := range m.Funcs {
			analyze(b, f).Work()
		}
	}
}
