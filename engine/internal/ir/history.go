package ir

import (
	"errors"
	"sync"
)

// history makes a module's checkpoints cost time only for the functions that change. Each
// checkpoint and rollback begins a period, and a function's first change in a period is logged.
type history struct {
	period uint64

	mu     sync.Mutex // functions are edited in parallel
	log    []touch
	edited []*Func
}

// touch records the state of a function before its first change in a period.
type touch struct {
	f      *Func
	before Checkpoint
	period uint64
}

// willChange is called before every edit and rollback of f.
func (f *Func) willChange() {
	f.listEdited()
	if h := f.Module.history; f.touched != h.period {
		f.touched = h.period
		h.mu.Lock()
		defer h.mu.Unlock()
		h.log = append(h.log, touch{f, f.Checkpoint(), h.period})
	}
}

func (f *Func) listEdited() {
	if h := f.Module.history; !f.listed {
		h.mu.Lock()
		defer h.mu.Unlock()
		f.listed, h.edited = true, append(h.edited, f)
	}
}

// DrainEdited returns, in no particular order, the functions that were edited or rolled back since the
// last call. None may be being edited.
func (m *Module) DrainEdited() []*Func {
	edited := m.history.edited
	for _, f := range edited {
		f.listed = false
	}
	m.history.edited = nil
	return edited
}

// ModuleCheckpoint is a state of every function of one module.
type ModuleCheckpoint struct {
	module  *Module
	touches int
	last    touch // tells the log of then from one that was cut short and has grown again
}

// Checkpoint marks the present state of every function, in constant time.
func (m *Module) Checkpoint() ModuleCheckpoint {
	h := m.history
	h.period++
	c := ModuleCheckpoint{module: m, touches: len(h.log)}
	if c.touches > 0 {
		c.last = h.log[c.touches-1]
	}
	return c
}

// Rollback undoes every edit since c, or, on an error, none.
func (m *Module) Rollback(c ModuleCheckpoint) error {
	h := m.history
	switch {
	case c.module != m:
		return errors.New("the checkpoint belongs to another module")
	case c.touches > len(h.log), c.touches > 0 && h.log[c.touches-1] != c.last:
		return ErrStaleCheckpoint
	}
	earliest := map[*Func]Checkpoint{}
	for _, t := range h.log[c.touches:] {
		if _, seen := earliest[t.f]; !seen {
			if !t.f.canReach(t.before) {
				return ErrStaleCheckpoint
			}
			earliest[t.f] = t.before
		}
	}
	for f, before := range earliest { // functions are independent, so any order will do
		f.listEdited()
		f.undo(before)
	}
	h.log = h.log[:c.touches]
	h.period++
	return nil
}
