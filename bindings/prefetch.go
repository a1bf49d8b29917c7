package bindings

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declarePrefetch(r *registry) {
	d := engine.DefaultPrefetchOptions()
	r.function(fmt.Sprintf("passes.loop_data_prefetch(distance = %d, line_size = %d, min_stride = %d, max_ahead = %d, writes = False, hook = None)",
		d.Distance, d.LineSize, d.MinStride, d.MaxAhead),
		"The pass that prefetches the strided accesses of innermost loops, once a cache line. `distance` is in instructions, `line_size` and "+
			"`min_stride` in bytes, `max_ahead` in iterations. `hook(access, ahead)` is told how many iterations ahead those chose, or 0 "+
			"for no prefetch, and returns another number, False for none, or None or True to agree.", newPrefetchPass)
}

func newPrefetchPass(c *call) (any, error) {
	o := engine.DefaultPrefetchOptions()
	var hook starlark.Callable
	if err := c.unpack(&o.Distance, &o.LineSize, &o.MinStride, &o.MaxAhead, &o.Writes, &hook); err != nil {
		return nil, err
	}
	if least := min(o.Distance, o.LineSize, o.MinStride, o.MaxAhead); least == 0 { // in Go that would mean the default
		return nil, errors.New("the distance, line size, minimum stride and most iterations ahead must be positive, not 0")
	}
	if hook != nil {
		o.Hook = func(access engine.Value, ahead int) (int, error) {
			answer := iterationsAhead(ahead)
			err := c.callback(hook, &answer, access, ahead)
			return int(answer), err
		}
	}
	return engine.LoopDataPrefetch(o)
}

// iterationsAhead is a prefetch hook's answer. It starts as what the hook was offered.
type iterationsAhead int

func (n *iterationsAhead) Unpack(v starlark.Value) error {
	switch v {
	case starlark.None, starlark.True:
	case starlark.False:
		*n = 0
	default:
		count, err := starlark.AsInt32(v)
		if err != nil || count < 0 {
			return fmt.Errorf("got %s, want a number of iterations, a bool or None", v)
		}
		*n = iterationsAhead(count)
	}
	return nil
}
