package check

import (
	"fmt"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/claim"
)

// testDescent is called as a backedge is taken, while the values are still those of the iteration that takes it.
func (w *watcher) testDescent(c *claim.Claim) string {
	d := c.Descent
	var m apint.Int
	bits := 0
	last, hasLast := w.measures[c]
	delete(w.measures, c)
	for _, term := range d.Terms {
		n := w.leaf(term.Value)
		if bits = w.F.Type(term.Value).Bits(); w.F.Type(term.Value).IsPointer() {
			bits = w.F.Module.Layout.PointerBits(w.F.Type(term.Value))
		}
		if n.lack != "" {
			return ""
		}
		m = m.Add(n.n.Wrap(bits, term.Signed).Mul(apint.New(term.Factor)))
	}
	if d.Modular {
		m = m.Unsigned(bits)
	}
	if m = m.Add(d.Constant); w.measures == nil {
		w.measures = map[*claim.Claim]apint.Int{}
	}
	w.measures[c] = m
	switch {
	case m.Sign() < 0:
		return fmt.Sprintf("it is %v", m)
	case hasLast && w.iteration[c.Loop] > 1 && last.Mul(apint.New(d.Now)).Add(d.Plus).Less(m.Mul(apint.New(d.Next))):
		return fmt.Sprintf("it goes from %v to %v", last, m)
	}
	return ""
}
