package cost

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// This file says which functions a pointer can lead to. The IR does not show a cast of one. To call a function with more
// arguments than it has parameters, or to drop its result, is undefined in C, but it works and programs rely on it.

// A target is a function whose address is taken. Types go by their text, which is the same in every module.
type target struct {
	f      *ir.Func
	result string
	params []string
}

// signatureOf leaves out whether a function type is variadic, since a call without a prototype is written as if it were.
func signatureOf(m *ir.Module, function ir.Type) (t target) {
	result, params, _ := m.Types.Signature(function)
	for _, param := range params {
		t.params = append(t.params, passedAs(m, param))
	}
	if result != ir.Void {
		t.result = passedAs(m, result)
	}
	return t
}

// passedAs does not tell a pointer from an integer of its size.
func passedAs(m *ir.Module, t ir.Type) string {
	if t.IsPointer() {
		t = ir.Int(m.Layout.PointerBits(t))
	}
	return m.Types.String(t)
}

// reachable returns the functions whose address is taken and that fit.
func (a *Analysis) reachable(fits func(target) bool) (found []*ir.Func) {
	if a.taken == nil {
		a.taken = []target{}
		for _, f := range a.program.AddressTaken() {
			t := signatureOf(f.Module, f.Global.ValueType)
			t.f = f
			a.taken = append(a.taken, t)
		}
	}
	for _, t := range a.taken {
		if fits(t) {
			found = append(found, t.f)
		}
	}
	return found
}

// callableAs returns the functions that a call through a pointer can run.
func (a *Analysis) callableAs(m *ir.Module, function ir.Type) []*ir.Func {
	call := signatureOf(m, function)
	return a.reachable(func(t target) bool {
		return (call.result == "" || call.result == t.result) && len(t.params) <= len(call.params) && slices.Equal(t.params, call.params[:len(t.params)])
	})
}

// callableWith returns those that a library can run with so many arguments of unknown types.
func (a *Analysis) callableWith(arguments int) []*ir.Func {
	return a.reachable(func(t target) bool { return len(t.params) <= arguments })
}
