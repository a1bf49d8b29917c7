package engine

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// TouchesMemory reports whether [Value.MayAlias] applies to v: it is a pointer, or an access through one.
func (v Value) TouchesMemory() bool {
	if !v.live() {
		return false
	}
	address, _ := v.fn.ir.Access(v.id)
	return address != 0 || v.fn.ir.Type(v.id).IsPointer()
}

// MayAlias reports whether v and w may touch a common byte during one call of their function, in the same iteration or in
// different ones. A load, a store or an atomic operation stands for the bytes that it accesses, and any other pointer for
// the whole object that it leads to. Only false is a proof.
func (v Value) MayAlias(w Value) (bool, error) {
	return askValue(v, func(s *snapshot) (bool, error) {
		if _, err := v.fn.own(w); err != nil {
			return false, err
		}
		var locations [2]memory.Location
		written := false
		for i, x := range [2]Value{v, w} {
			switch address, _ := s.F.Access(x.id); {
			case address != 0:
				locations[i], written = s.M.Of(x.id), written || s.F.Op(x.id) != ir.OpLoad
			case x.TouchesMemory():
				locations[i], written = s.M.Around(x.id), true
			default:
				return false, fmt.Errorf("%s is neither a pointer nor an access", x)
			}
		}
		return s.M.MayAlias(locations[0], locations[1], flow.NoLoop, written), nil
	})
}

// Writers returns the instructions of l, at any depth, that may change what a load or a call reads, in program order.
func (l Loop) Writers(reader Value) ([]Value, error) {
	if err := l.Err(); err != nil {
		return nil, err
	}
	id, err := l.fn.ownInstruction(reader)
	if err != nil {
		return nil, err
	}
	if op := l.fn.ir.Op(id); op != ir.OpLoad && !op.IsCall() {
		return nil, fmt.Errorf("%s is neither a load nor a call", reader)
	}
	return askLoop(l, func(s *snapshot, loop flow.Loop) []Value { return mapped(s.M.WritersOf(id, loop), l.fn.value) })
}

// Instructions returns the instructions of l and of its inner loops, in the order of [Loop.Blocks].
func (l Loop) Instructions() []Value {
	var all []Value
	for _, b := range l.Blocks() {
		all = append(all, b.Instructions()...)
	}
	return all
}

func (v Value) isCall() bool { return v.live() && v.fn.ir.Op(v.id).IsCall() }

// Arguments returns what a call passes, and nil for any other value.
func (v Value) Arguments() []Value {
	if !v.isCall() {
		return nil
	}
	return mapped(v.fn.ir.CallArgs(v.id), v.fn.value)
}

// CalleeName returns the symbol that a call names, with or without a body. It is "" for an indirect call and for any other
// value.
func (v Value) CalleeName() string {
	if !v.isCall() {
		return ""
	}
	if g := v.fn.ir.GlobalOf(v.fn.ir.StripPointerCasts(v.fn.ir.Callee(v.id))); g != nil {
		return g.Name
	}
	return ""
}

// Callee returns the function that a call names, if it has a body in the same module or in the same [WholeProgram].
func (v Value) Callee() Function {
	if !v.isCall() || v.fn.ir.CalledFunc(v.id) == nil {
		return Function{}
	}
	m := v.fn.module
	return Function{m.functionIn(m.program().Definition(m.ir, v.fn.ir.CalledFunc(v.id)))}
}

// functionIn returns the function of m's program that has the body f, or nil for nil.
func (m *Module) functionIn(f *ir.Func) *function {
	if f == nil {
		return nil
	}
	return m.linked.owners[f.Module].functionOf(f)
}

// Calls returns the calls in f, other than those of intrinsics, in the order of the text.
func (f Function) Calls() ([]Value, error) {
	all, err := f.Instructions()
	return slices.DeleteFunc(all, func(v Value) bool { return !v.isCall() || v.fn.ir.Intrinsic(v.id) != ir.NotIntrinsic }), err
}

// Callers returns the functions with a call whose [Value.Callee] is f, each once, in the order of the files.
func (f Function) Callers() (_ []Function, err error) {
	defer guard(&err)
	body, err := f.fn.body()
	if err != nil {
		return nil, err
	}
	m := f.fn.module
	return mapped(m.program().Callers(body), func(caller *ir.Func) Function { return Function{m.functionIn(caller)} }), nil
}
