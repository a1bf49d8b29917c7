package irtext_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// checkAnyInput holds for every text: the reader does not panic, and what it accepts can be asked
// about, printed, and read again as the same.
func checkAnyInput(t *testing.T, text string) {
	m, err := irtext.Parse("test.ll", text)
	if err != nil || m.Load() != nil {
		return
	}
	for _, g := range m.Globals {
		m.LoadInt(g, 1, ir.I16)
	}
	for _, f := range m.Funcs {
		for v := range f.AllInstrs() {
			_, _, _, _ = f.Effects(v), f.Ranges(v), f.Location(v), f.LoopLocation(f.BlockOf(v), f.Preds(f.BlockOf(v)))
			_, _ = f.SourceName(v), f.BranchWeights(v)
			if f.Op(v) == ir.OpGEP {
				f.DecomposeGEP(v, nil)
			}
		}
	}
	// Printing may drop the only ptr or star of a text that mixes them, which changes how it is read.
	again := irtest.Parse(t, irtext.Print(m, true))
	if again.TypedPointers == m.TypedPointers {
		wantText(t, bodies(again), bodies(m))
	}
}

func FuzzParse(f *testing.F) {
	for path := range samples {
		text := readText(f, path)
		f.Add(text)
		for part := range strings.SplitSeq(text, "\n}\n") {
			f.Add(part + "\n}\n")
		}
	}
	f.Fuzz(checkAnyInput)
}

func TestDamagedSamples(t *testing.T) {
	for path := range samples {
		rng := rand.New(rand.NewPCG(1, 2))
		words := strings.SplitAfter(strings.ReplaceAll(readText(t, path), "\n", "\n "), " ")
		for range 3000 {
			damaged, at := slices.Clone(words), rng.IntN(len(words))
			switch rng.IntN(3) {
			case 0:
				damaged = damaged[:at]
			case 1:
				damaged[at] = ""
			default:
				damaged[at] = words[rng.IntN(len(words))]
			}
			checkAnyInput(t, strings.Join(damaged, ""))
		}
	}
}
