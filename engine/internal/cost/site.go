package cost

import "scevscript/engine/internal/ir"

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
			s.targets = a.callableAs(f.Module, f.CallSite(call).Type)
		}
		if handed := a.handedOver(f, s); len(handed) > 0 {
			s.targets, s.callback = append(handed, s.targets...), true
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
