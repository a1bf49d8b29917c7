package engine

import (
	"cmp"
	"fmt"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/passes"
)

// PrefetchOptions configure [LoopDataPrefetch]. A number that is 0 stands for its default.
type PrefetchOptions struct {
	Distance  int  // how far ahead to fetch, in instructions
	LineSize  int  // in bytes; accesses closer than this share a prefetch
	MinStride int  // in bytes; above 1, the stride must be a constant
	MaxAhead  int  // in iterations; a loop that would need more is left alone
	Writes    bool // prefetch for stores too

	// Hook, if set, has the last word on each strided access. It is given the iterations ahead that
	// the options chose, or 0 for no prefetch, and returns the same. It may not edit the module.
	Hook func(access Value, ahead int) (int, error)
}

// DefaultPrefetchOptions returns the options with which the pass runs by name.
func DefaultPrefetchOptions() PrefetchOptions {
	o := passes.DefaultPrefetchOptions()
	return PrefetchOptions{Distance: o.Distance, LineSize: o.LineSize, MinStride: o.MinStride, MaxAhead: o.MaxAhead, Writes: o.Writes}
}

// LoopDataPrefetch returns the pass loop-data-prefetch, which calls llvm.prefetch for the strided
// accesses of innermost loops, once for each cache line.
func LoopDataPrefetch(o PrefetchOptions) (Pass, error) {
	d := DefaultPrefetchOptions()
	o.Distance, o.LineSize = cmp.Or(o.Distance, d.Distance), cmp.Or(o.LineSize, d.LineSize)
	o.MinStride, o.MaxAhead = cmp.Or(o.MinStride, d.MinStride), cmp.Or(o.MaxAhead, d.MaxAhead)
	if min(o.Distance, o.LineSize, o.MinStride, o.MaxAhead) < 1 {
		return Pass{}, fmt.Errorf("the distance, line size, minimum stride and most iterations ahead must be positive, not %d, %d, %d and %d",
			o.Distance, o.LineSize, o.MinStride, o.MaxAhead)
	}
	return newPassFor(func(fn *function) pass.Pass {
		return passes.Prefetch(passes.PrefetchOptions{
			Distance: o.Distance, LineSize: o.LineSize, MinStride: o.MinStride, MaxAhead: o.MaxAhead, Writes: o.Writes,
			Hook: fn.prefetchHook(o.Hook),
		})
	}), nil
}

func (fn *function) prefetchHook(hook func(Value, int) (int, error)) func(ir.Value, int) (int, error) {
	if hook == nil {
		return nil
	}
	return func(access ir.Value, ahead int) (chosen int, err error) {
		err = fn.module.readOnly(func() (err error) {
			chosen, err = hook(fn.value(access), ahead)
			return err
		})
		return chosen, err
	}
}
