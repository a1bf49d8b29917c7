package cost

import (
	"slices"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// A Size is an argument with which the work of a call grows at least in proportion.
type Size struct {
	Argument ir.Value
	// Kind is "number", or says what the argument points to: a "string", a "list", a "tree", a "container",
	// a "field" that holds a number, or one end of a "range".
	Kind string
}

// Sizes returns those of a call in f, as far as the cost of what it runs is known.
func (a *Analysis) Sizes(f *ir.Func, call ir.Value) (sizes []Size, err error) {
	s, args := a.siteOf(f, call), f.CallArgs(call)
	add := func(i int, kind string) {
		if i >= 0 && i < len(args) && !slices.Contains(sizes, Size{args[i], kind}) {
			sizes = append(sizes, Size{args[i], kind})
		}
	}
	if s.routine != nil {
		for _, size := range s.routine.sizes {
			if s.routine.order == linear || s.routine.order == sorting {
				add(size.arg, kindOf(size.form))
			}
		}
		return sizes, nil
	}
	if s.symbol == "" || s.callback || len(s.targets) != 1 {
		return nil, nil
	}
	cost, err := a.Of(s.targets[0])
	if err != nil {
		return nil, err
	}
	for _, variable := range cost.Work.bound.Poly().AppendVariables(nil) {
		if cost.Work.bound.Along(variable).Compare(poly.Linear()) < 0 {
			continue
		}
		switch t := termOf(variable); {
		case t.kind == peak:
			add(t.subject.param, kindOf(t.form))
		case t.kind == parameter && t.typ.IsPointer():
			add(t.param, "range")
		case t.kind == parameter:
			add(t.param, "number")
		case t.kind == strlen && t.from.base.kind == parameter:
			add(t.from.base.param, "string")
		default:
			for t.from.base != nil {
				t = t.from.base
			}
			if t.kind == parameter {
				add(t.param, "field")
			}
		}
	}
	return sizes, nil
}

func kindOf(form string) string {
	switch form {
	case number:
		return "number"
	case listLength:
		return "list"
	case treeHeight, treeNodes:
		return "tree"
	case cppSize, rustSize:
		return "container"
	case iterators:
		return "range"
	}
	return "string"
}
