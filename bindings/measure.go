package bindings

import (
	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareMeasurements(r *registry) {
	method(r, "measure(target = None)", "A `measurement` of the code outside its loops, and then one for each loop, outer before inner.",
		func(c *call, f engine.Function) (any, error) {
			var name starlark.Value
			if err := c.unpack(&name); err != nil {
				return nil, err
			}
			t, err := c.target(name)
			if err != nil {
				return nil, err
			}
			return f.Measure(t)
		})
	type measurement = engine.Measurement
	record[measurement](r, "measurement", "Estimates for one loop without its inner loops, or for a function without its loops.")
	field(r, "loop", "The loop, or None.", func(m measurement) engine.Loop { return m.Loop })
	field(r, "instructions", "Its instructions, not counting phis.", func(m measurement) int { return m.Instructions })
	field(r, "live", "The most integers and pointers that are live at once, inner loops included.", func(m measurement) int { return m.Live })
	field(r, "cost", "For one call: each instruction's cost on the target, times its estimated frequency.",
		func(m measurement) float64 { return m.Cost })
}
