package engine

import (
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/target"
)

// A Measurement estimates the code of one loop without its inner loops, or of a function without its loops.
type Measurement struct {
	Loop         Loop    // zero for the code outside all loops
	Instructions int     // not counting phis
	Live         int     // the most integers and pointers that are live at once, inner loops included
	Cost         float64 // of one call: each instruction's cost on the target, times its estimated frequency
}

// Measure returns a measurement of the code outside f's loops, and then one for each loop, outer before inner. A nil
// target means the module's.
func (f Function) Measure(t *Target) (_ []Measurement, err error) {
	defer guard(&err)
	g, err := f.fn.graph()
	if err != nil {
		return nil, err
	}
	body := f.fn.ir
	if t == nil {
		t, _ = target.ForTriple(body.Module.Triple)
	} else if err := t.Validate(); err != nil {
		return nil, err
	}
	frequencies, liveness := flow.EstimateFrequencies(body, g), flow.AnalyzeLiveness(body, g)
	measurements := make([]Measurement, g.NumLoops()+1)
	for l := range measurements {
		measurements[l] = Measurement{Loop: f.fn.loop(g, flow.Loop(l)), Live: liveness.Peak(flow.Loop(l))}
	}
	for _, b := range g.Order() {
		m, cost := &measurements[g.LoopOf(b)], 0
		for v := body.FirstNonPhi(b); v != 0; v = body.Next(v) {
			m.Instructions++
			cost += expand.InstructionCost(t, body, v)
		}
		m.Cost += float64(cost) * frequencies.Of(b)
	}
	return measurements, nil
}
