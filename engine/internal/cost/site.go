package cost

import (
	"strconv"

	"scevscript/engine/internal/ir"
)

// A site is a call that may cost something, or that runs code which the program lacks.
type site struct {
	call     ir.Value
	symbol   string     // "" for a call through a pointer
	targets  []*ir.Func // the bodies that it may run
	callback bool       // it does not run them itself, but hands them to a function without a body
	excluded bool       // it may run a function without a body
	routine  *routine   // what it is known to cost, instead of what its body would say
}

func (a *Analysis) sitesOf(f *ir.Func) (sites []site) {
	for v := range f.AllInstrs() {
		if !f.Op(v).IsCall() {
			continue
		}
		if s := a.siteOf(f, v); s.excluded || s.routine != nil || len(s.targets) > 0 {
			sites = append(sites, s)
		}
	}
	return sites
}

func (a *Analysis) siteOf(f *ir.Func, call ir.Value) site {
	s, callee := site{call: call}, f.StripPointerCasts(f.Callee(call))
	g := calledGlobal(f, callee)
	if g == nil {
		if s.excluded = f.Op(callee) != ir.OpInlineAsm; s.excluded {
			s.targets = a.reachableAs(typeKey(f.Module, f.CallSite(call).Type))
		}
		if handed := a.handedOver(f, s); len(handed) > 0 {
			s.targets, s.callback = handed, true
		}
		return s
	}
	s.symbol, s.routine = g.Name, a.routineOf(f, call)
	if body := a.program.Definition(f.Module, g); body != nil && !g.Interposable {
		s.targets = []*ir.Func{body}
		return s
	}
	if s.excluded = g.Intrinsic == ir.NotIntrinsic; !s.excluded {
		return s
	}
	s.targets = a.callbacks(f, s)
	s.callback = len(s.targets) > 0
	return s
}

// calledGlobal returns the global that v is, looking through aliases, or nil.
func calledGlobal(f *ir.Func, v ir.Value) *ir.Global {
	const maxAliases = 8
	g := f.GlobalOf(v)
	for i := 0; i < maxAliases && g != nil && g.Kind == ir.Alias && g.IsFinal(); i++ {
		target, err := f.Module.Initializer(g)
		if err != nil || target.Pool.GlobalOf(target.Pool.StripPointerCasts(target.Value)) == nil {
			break
		}
		g = target.Pool.GlobalOf(target.Pool.StripPointerCasts(target.Value))
	}
	return g
}

// reachableAs returns the functions that a call through a pointer can run. To call one as another type is undefined.
func (a *Analysis) reachableAs(functionType string) []*ir.Func {
	if a.byType == nil {
		a.byType = map[string][]*ir.Func{}
		for _, f := range a.program.AddressTaken() {
			for _, key := range []string{typeKey(f.Module, f.Global.ValueType), withParams(len(f.Params()))} {
				a.byType[key] = append(a.byType[key], f)
			}
			if result, params, _ := f.Module.Types.Signature(f.Global.ValueType); result.IsInt() && len(params) == 2 && params[0].IsPointer() && params[1].IsPointer() {
				a.byType[comparator] = append(a.byType[comparator], f)
			}
		}
	}
	return a.byType[functionType]
}

// typeKey leaves out whether a function type is variadic, since a call without a prototype is written as if it were.
func typeKey(m *ir.Module, function ir.Type) string {
	result, params, _ := m.Types.Signature(function)
	key := m.Types.Append(nil, result)
	for _, param := range params {
		key = m.Types.Append(append(key, ' '), param)
	}
	return string(key)
}

// withParams stands for the types of all functions with so many parameters.
func withParams(n int) string { return strconv.Itoa(n) }

// comparator stands for the types of what qsort can be given.
const comparator = "comparator"

func (a *Analysis) comparators() []*ir.Func { return a.reachableAs(comparator) }
