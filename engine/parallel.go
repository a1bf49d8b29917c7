package engine

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// eachFunction runs work on every function, on all cores, and returns the first error in file
// order.
func (m *Module) eachFunction(work func(*function) error) error {
	return inParallel(len(m.functions), runtime.GOMAXPROCS(0), func(i int) error { return m.functions[i].guarded(work) })
}

// inParallel runs the jobs 0 to n-1 and returns the error of the first that failed. Jobs are claimed
// in order, so all before that one have been tried. The caller's goroutine is one of the workers.
func inParallel(n, workers int, job func(int) error) error {
	errs := make([]error, n)
	var claimed atomic.Int64
	var failed atomic.Bool
	worker := func() {
		for !failed.Load() {
			i := int(claimed.Add(1)) - 1
			if i >= len(errs) {
				return
			}
			if errs[i] = job(i); errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, n) - 1 {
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
