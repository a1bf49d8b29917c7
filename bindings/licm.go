package bindings

import (
	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareLICM(r *registry) {
	r.function("passes.licm(hoist = None)", "The pass that moves invariant instructions out of loops. `hoist` is a policy, which "+
		"sees each instruction that could stand at several depths as a `step`, and may also sink it towards its users.",
		func(c *call) (any, error) {
			var hoist starlark.Value
			if err := c.unpack(&hoist); err != nil {
				return nil, err
			}
			policy, err := c.policy(hoist)
			return engine.LICM(engine.LICMOptions{Hoist: policy}), err
		})
}
