package engine

import (
	"runtime"
	"sync/atomic"
)

// A large module is analysed in windows, just ahead of the questions, and its oldest analyses are
// dropped. Answers do not depend on what is kept, so this trades only time for memory.
type retention struct {
	ahead  bool        // a question about one function is a sign that the next ones follow
	queue  []*function // those whose analysis may be dropped, oldest first
	weight int         // of the queue
}

// analysisWeight is in proportion to the memory that an analysis of the loaded body takes.
func (fn *function) analysisWeight() int {
	const overhead = 64
	return overhead + fn.ir.NumValues()
}

// retain notes fn's first analysis, and makes room for it. Later analyses are kept for good, so no
// order of questions has a function analysed more than twice.
func (r *retention) retain(fn *function) {
	if fn.analysed == nil || fn.weight != 0 {
		return
	}
	fn.weight = fn.analysisWeight()
	for r.weight += fn.weight; r.weight > maxRetainedWeight && len(r.queue) > 0; r.queue = r.queue[1:] {
		r.weight -= r.queue[0].weight
		r.queue[0].analysed = nil
		r.queue[0].analyses.DropEvolution()
	}
	r.queue = append(r.queue, fn)
}

// analyseWindow verifies the functions on all cores, and analyses those with loops that have never
// been, until half of what can be retained is used.
func (m *Module) analyseWindow(functions []*function) error {
	defer m.holdProgram()()
	var used atomic.Int64
	work := func(fn *function) error {
		err := fn.verify()
		if err == nil && !fn.loopFree && fn.weight == 0 && used.Load() < maxRetainedWeight/2 {
			used.Add(int64(fn.analysisWeight()))
			err = fn.analyse()
		}
		return err
	}
	err := inParallel(len(functions), runtime.GOMAXPROCS(0), func(i int) error { return functions[i].guarded(work) })
	for _, fn := range functions {
		m.retention.retain(fn)
	}
	return err
}

// analyseAhead analyses the window that begins at fn, if the module is being swept.
func (fn *function) analyseAhead() {
	m := fn.module
	if m.retention.ahead && fn.weight == 0 && fn.index < len(m.functions) && m.functions[fn.index] == fn {
		// A function that fails here fails again when it is asked about.
		_ = m.analyseWindow(m.functions[fn.index:min(fn.index+maxWindow, len(m.functions))])
	}
}

// dropPassAnalysis frees what only a pass has asked for, since the queue does not account for it.
func (fn *function) dropPassAnalysis() {
	if fn.analysed == nil {
		fn.analyses.DropEvolution()
	}
}
