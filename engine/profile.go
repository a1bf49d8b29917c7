package engine

import (
	"slices"

	"scevscript/engine/internal/flow"
)

// ProfileCounts returns how often each of [Function.Blocks] ran, by the entry count and the branch
// weights that a profile left in the IR. It returns nothing if there is no entry count.
func (f Function) ProfileCounts() (_ []float64, err error) {
	defer guard(&err)
	g, err := f.fn.graph()
	if err != nil {
		return nil, err
	}
	body := f.fn.ir
	operands := slices.Collect(body.Module.Node(body.Global.Profile).Operands())
	if len(operands) < 2 || operands[0].Text() != "function_entry_count" {
		return nil, nil
	}
	number, _ := operands[1].Int()
	calls, _ := number.Int64() // what is no number, or -1 for an unknown count, gives no runs
	frequencies := flow.EstimateFrequencies(body, g)
	var counts []float64
	for b := range body.Blocks() {
		counts = append(counts, float64(max(calls, 0))*frequencies.Of(b))
	}
	return counts, nil
}
