package nest

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/poly"
	"scevscript/engine/internal/ssa"
)

func cShaped(t *testing.T, seed uint64) *ir.Func {
	m := irtest.Parse(t, gen.CShaped(seed, false))
	for _, f := range m.Funcs {
		ssa.Promote(f, flow.Analyze(f))
	}
	return m.Func("g")
}

func TestTotalsOfLoopsAsPeopleWriteThem(t *testing.T) {
	var inputs [][]apint.Int
	for _, n := range []int64{-2, 0, 1, 2, 5, 9} {
		for _, m := range []int64{-1, 0, 3, 8} {
			inputs = append(inputs, []apint.Int{apint.New(n), apint.New(m)})
		}
	}
	var seen tally
	for seed := *firstSeed; seed < *firstSeed+*programs && !t.Failed(); seed++ {
		if checkByRunning(t, cShaped(t, seed), inputs, &seen); t.Failed() {
			t.Logf("seed %d", seed)
		}
	}
	if seen.exactTotals == 0 || seen.bounds == 0 {
		t.Errorf("some kind of total was never put to the test: %+v", seen)
	}
}

// measuredRank returns how fast a sum over two parameters grows in the direction in which it grows fastest.
func measuredRank(t *testing.T, n *Analysis, sum poly.Sum) poly.Rank {
	var slope float64
	for _, direction := range [][2]int64{{1, 1}, {1, 0}, {0, 1}, {5, 1}, {1, 5}, {-1, 1}, {1, -1}, {-1, 0}, {0, -1}, {-1, -5}, {-5, -1}} {
		digits := func(scale int) float64 {
			value, _ := sum.Eval(func(v *poly.Atom) (apint.Int, bool) {
				towards := direction[n.f.ParamIndex(SymbolOf(v).Value)]
				if !SymbolOf(v).Signed {
					towards = max(towards, 0)
				}
				return apint.New(towards).Shl(scale).Plus(7), true
			})
			size, _ := new(big.Float).SetInt(value.Big()).Float64()
			return math.Log2(max(size, 1))
		}
		slope = max(slope, (digits(28)-digits(14))/14)
	}
	degree := math.Floor(slope + 0.01)
	rank, err := poly.ParseRank(fmt.Sprintf("O(n^%v*log(n)^%v)", degree, max(0, int(math.Round((slope-degree)*14)))))
	if err != nil {
		t.Fatal(err)
	}
	return rank
}

// The test above ties exact totals to the interpreter. This one ties their orders of growth to them, from both sides.
func TestGrowthIsThatOfTheTotal(t *testing.T) {
	compared := 0
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		n := analyze(t, cShaped(t, seed))
		for l := flow.Loop(1); int(l) <= n.g.NumLoops(); l++ {
			total := n.Total(n.g.Latches(l)[0], flow.NoLoop)
			text := total.Sum.Format(n.name)
			if !total.Known || strings.Contains(text, "32(") || n.f.Type(n.f.Params()[0]) != ir.I32 || len(n.dataOrLocal(total.Sum)) > 0 {
				continue
			}
			order := measuredRank(t, n, total.Sum).Compare(total.Sum.Rank())
			mayCancel := strings.Contains(text, " and ") || strings.Contains(text, " == ") || strings.Contains(text, "max(-")
			if compared++; order > 0 || order < 0 && total.Why == "" && !mayCancel {
				t.Errorf("seed %d: %s is not %s\n%s", seed, text, total.Sum.Growth(n.name), irtext.Function(n.f))
			}
		}
	}
	if compared < int(*programs)/4 {
		t.Errorf("only %d totals were compared", compared)
	}
}

func (n *Analysis) dataOrLocal(sum poly.Sum) (found []*poly.Atom) {
	for _, v := range sum.Variables() {
		if n.f.Op(SymbolOf(v).Value) != ir.OpParam {
			found = append(found, v)
		}
	}
	return found
}
