package engine

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// eachFunction runs work on every function, on all cores, and returns the first error in file
// order. Functions are claimed in that order, so all before a failed one have been tried.
func (m *Module) eachFunction(work func(*function) error) error {
	errs := make([]error, len(m.functions))
	var claimed atomic.Int64
	var failed atomic.Bool
	worker := func() {
		for !failed.Load() {
			i := int(claimed.Add(1)) - 1
			if i >= len(errs) {
				return
			}
			if errs[i] = m.functions[i].guarded(work); errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(errs)) - 1 {
		helpers.Go(worker)
	}
	worker()
	helpers.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func (fn *function) guarded(work func(*function) error) (err error) {
	defer guard(&err)
	if err := fn.module.ctx.Err(); err != nil {
		return err
	}
	return work(fn)
}
