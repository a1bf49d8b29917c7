package engine

import (
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// An observation is the state of a runner's functions before a pass.
type observation struct {
	contents  *ir.Module
	functions []*function
	stamps    []stamp
	texts     []string // only under KeepText
}

func (r *runner) observe() observation {
	o := observation{contents: r.module.ir, functions: r.functions()}
	o.stamps = mapped(o.functions, (*function).now)
	if r.KeepText {
		o.texts = mapped(o.functions, func(fn *function) string { return irtext.Function(fn.ir) })
	}
	return o
}

func (r *runner) changesSince(before observation) []Change {
	if before.contents != r.module.ir {
		return r.changesOfText(before)
	}
	var changes []Change
	for i, fn := range before.functions {
		if fn.now() != before.stamps[i] {
			change := Change{Function: fn.ir.Global.Name}
			if r.KeepText {
				change.Before, change.After = before.texts[i], irtext.Function(fn.ir)
			}
			changes = append(changes, change)
		}
	}
	return changes
}

// changesOfText compares a module that was replaced with its successor, by the functions' names.
func (r *runner) changesOfText(before observation) []Change {
	var changes []Change
	add := func(name, old, now string) {
		if old != now && r.KeepText {
			changes = append(changes, Change{name, old, now})
		} else if old != now {
			changes = append(changes, Change{Function: name})
		}
	}
	oldTexts := map[string]string{}
	for i, fn := range before.functions {
		name := fn.ir.Global.Name
		if r.KeepText {
			oldTexts[name] = before.texts[i]
		} else {
			oldTexts[name] = irtext.Function(fn.ir)
		}
		if r.module.ir.Func(name) == nil {
			add(name, oldTexts[name], "")
		}
	}
	for _, f := range r.module.ir.Funcs {
		add(f.Global.Name, oldTexts[f.Global.Name], irtext.Function(f))
	}
	return changes
}
