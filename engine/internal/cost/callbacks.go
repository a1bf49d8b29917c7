package cost

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/source"
)

// callbacks returns the bodies that a call of a function without one may run: those that its arguments lead to.
func (a *Analysis) callbacks(f *ir.Func, s site) []*ir.Func {
	args := f.CallArgs(s.call)
	if s.routine != nil && s.routine.compares {
		if g := calledGlobal(f, f.StripPointerCasts(args[len(args)-1])); g == nil || g.Kind != ir.Function {
			return a.callableWith(2)
		}
		args = args[len(args)-1:]
	} else if s.routine != nil || onlyKeeps(s.symbol) || memory.NeverCallsBack(f, s.call) {
		return nil
	}
	search := pointerSearch{Analysis: a, seen: map[pooled]bool{}, found: a.unseenCallbacks(f, s)}
	for _, arg := range args {
		search.follow(f, arg)
	}
	for len(search.pending) > 0 {
		next := search.pending[0]
		search.pending = search.pending[1:]
		search.visit(next.in, next.v)
	}
	return search.found
}

// unseenCallbacks returns what a call may run because an argument is a pointer to a function and no constant, such as
// ops->compare. Only the C library is known to call it as it is declared. Other code may cast it to any type first.
func (a *Analysis) unseenCallbacks(f *ir.Func, s site) (found []*ir.Func) {
	g := calledGlobal(f, f.StripPointerCasts(f.Callee(s.call)))
	at, known := libraryCallback(g.Name)
	if g.Name == "raise" { // it runs a handler
		return a.callableWith(1)
	}
	for i, arg := range f.CallArgs(s.call) {
		if !f.Type(arg).IsPointer() || f.IsConst(arg) {
			continue
		}
		if i == at {
			found = a.callableWith(known)
		} else if source.TakesCallback(f.Module, g, i) {
			return a.reachable(func(target) bool { return true })
		}
	}
	return found
}

// libraryCallback returns which argument of a routine of the C library is a callback, or -1, and how many parameters that
// has. Their declarations have no debug information unless the code is optimised.
func libraryCallback(symbol string) (arg, params int) {
	switch symbol {
	case "lfind", "lsearch":
		return 4, 2
	case "qsort_r":
		return 3, 3
	case "tsearch", "tfind", "tdelete":
		return 2, 2
	case "twalk", "ftw":
		return 1, 3
	case "nftw":
		return 1, 4
	case "tdestroy", "thrd_create":
		return 1, 1
	case "pthread_once", "call_once":
		return 1, 0
	case "pthread_create":
		return 2, 1
	}
	return -1, 0
}

// handedOver returns the functions that are arguments of a call through a pointer, which may lead out of the program.
func (a *Analysis) handedOver(f *ir.Func, s site) (found []*ir.Func) {
	for _, arg := range f.CallArgs(s.call) {
		if g := calledGlobal(f, arg); g != nil && g.Kind == ir.Function && a.program.Definition(f.Module, g) != nil {
			found = append(found, a.program.Definition(f.Module, g))
		}
	}
	return found
}

// onlyKeeps reports whether a function of the C or C++ runtime keeps the function that it is given for later.
func onlyKeeps(symbol string) bool {
	return slices.Contains([]string{"atexit", "at_quick_exit", "__cxa_atexit", "__cxa_thread_atexit", "__cxa_throw", "signal", "sigaction"}, symbol)
}

// A pooled value is one of a function's, or of an initializer's.
type pooled struct {
	in *ir.Func
	v  ir.Value
}

// A pointerSearch finds the functions that a pointer is, or leads to through a table: a local one, or a global's initializer.
// It follows a parameter to what the callers pass, but no pointer that is read from memory.
type pointerSearch struct {
	*Analysis
	seen    map[pooled]bool
	pending []pooled
	found   []*ir.Func
}

func (s *pointerSearch) follow(f *ir.Func, values ...ir.Value) {
	for _, v := range values {
		if next := (pooled{f, v}); !f.Type(v).IsInt() && !s.seen[next] {
			s.seen[next], s.pending = true, append(s.pending, next)
		}
	}
}

func (s *pointerSearch) visit(f *ir.Func, v ir.Value) {
	switch op, g := f.Op(v), calledGlobal(f, v); {
	case g != nil && g.Kind == ir.Function:
		if body := s.program.Definition(f.Module, g); body != nil && !slices.Contains(s.found, body) {
			s.found = append(s.found, body)
		}
	case g != nil:
		if table := s.initializer(f.Module, g); table.in != nil {
			s.follow(table.in, table.v)
		}
	case op == ir.OpParam:
		for _, passed := range s.passedTo(f, f.ParamIndex(v)) {
			s.follow(passed.in, passed.v)
		}
	case op == ir.OpAlloca:
		s.followStores(f, v)
	case f.IsConst(v) || op == ir.OpPhi || op == ir.OpSelect || op == ir.OpGEP || op == ir.OpBitCast:
		s.follow(f, f.Args(v)...)
	}
}

// followStores follows what is stored or copied to an address, or to any field behind it.
func (s *pointerSearch) followStores(f *ir.Func, address ir.Value) {
	for use := range f.Uses(address) {
		switch user := use.User; {
		case f.Op(user) == ir.OpStore && f.Arg(user, 1) == address:
			s.follow(f, f.Arg(user, 0))
		case f.Op(user) == ir.OpCall && f.Intrinsic(user) == ir.MemCpy && f.CallArgs(user)[0] == address:
			s.follow(f, f.CallArgs(user)[1])
		case f.Op(user) == ir.OpGEP || f.Op(user) == ir.OpBitCast:
			s.followStores(f, user)
		}
	}
}

// initializer returns that of a variable, if it can hold a pointer.
func (a *Analysis) initializer(m *ir.Module, g *ir.Global) pooled {
	table, known := a.tables[g]
	if !known && g.Kind == ir.Variable && g.Defined && strings.ContainsAny(m.Types.String(g.ValueType), "p*%") {
		if value, err := m.Initializer(g); err == nil {
			table = pooled{value.Pool, value.Value}
		}
	}
	a.tables[g] = table
	return table
}

// passedTo returns what the calls of f by name give to one of its parameters.
func (a *Analysis) passedTo(f *ir.Func, param int) (passed []pooled) {
	calls, known := a.callsOf[f]
	if !known {
		for _, caller := range a.program.Callers(f) {
			for v := range caller.AllInstrs() {
				if g := caller.CalledFunc(v); g != nil && g.Name == f.Global.Name {
					calls = append(calls, pooled{caller, v})
				}
			}
		}
		a.callsOf[f] = calls
	}
	for _, call := range calls {
		if args := call.in.CallArgs(call.v); param < len(args) {
			passed = append(passed, pooled{call.in, args[param]})
		}
	}
	return passed
}
