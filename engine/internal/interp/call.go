package interp

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// A callSite is a decoded call or invoke.
type callSite struct {
	intrinsic ir.Intrinsic
	stem      string // an intrinsic's name without "llvm." and its types
	attrs     ir.Attr
	args      []promise
	math      mathFunction // set if it calls one by name, with the right types
}

func decodeCall(f *ir.Func, v ir.Value) *callSite {
	site := &callSite{intrinsic: f.Intrinsic(v), attrs: f.CallAttrs(v)}
	args, types := f.CallArgs(v), f.Module.Types
	for i := range args {
		site.args = append(site.args, promiseOf(f.ArgAttrs(v, i)))
	}
	g := f.CalledFunc(v)
	if g == nil || g.Defined {
		return site
	}
	if site.stem = g.Name; site.intrinsic != ir.NotIntrinsic {
		site.stem = intrinsicStem(g.Name)
	} else if f.Type(v) == ir.Float {
		site.stem = strings.TrimSuffix(g.Name, "f")
	}
	math := mathFunctionNamed(site.stem)
	mixed := slices.ContainsFunc(args, func(arg ir.Value) bool { return f.Type(arg) != f.Type(v) })
	if math.arity == len(args) && types.Scalar(f.Type(v)).IsFloat() && !mixed {
		site.math = math
	}
	return site
}

func intrinsicStem(name string) string {
	words := strings.Split(name, ".")[1:]
	isType := func(word string) bool {
		digits := strings.TrimLeft(word, "ifpv")
		return digits != word && digits != "" && digits[0] >= '0' && digits[0] <= '9'
	}
	if i := slices.IndexFunc(words, isType); i >= 0 {
		words = words[:i]
	}
	return strings.Join(words, ".")
}

func (m *Machine) call(in *instr, operands []Value) Value {
	site := in.call
	args := operands[:len(site.args)]
	for i := range args {
		args[i] = m.keep(&site.args[i], args[i], in.f.Type(in.args[i]))
	}
	var result Value
	switch {
	case site.math.arity > 0 && in.lanes > 0:
		result = eachLane(in.lanes, args, func(lane []Value) Value { return site.math.call(lane, in.bits) })
	case site.math.arity > 0:
		result = site.math.call(args, in.bits)
	case site.intrinsic != ir.NotIntrinsic:
		result = m.intrinsic(in, args)
	default:
		result = m.callFunction(in, operands[len(operands)-1], args)
	}
	if m.thrown != nil {
		m.undefinedIf(site.attrs&ir.NoUnwind != 0, "a nounwind function unwinds")
		return Value{}
	}
	m.undefinedIf(site.attrs&ir.NoReturn != 0, "a noreturn function returned")
	return m.keep(&in.promised, result, in.typ)
}

func (m *Machine) callFunction(in *instr, callee Value, args []Value) Value {
	o := m.ownerOf(callee)
	if m.opts.Stubs && o.spans(callee.Bits) && o.global == nil && m.isInput(o) { // a function pointer that came from outside
		return m.stub(in, m.Place(callee.Bits), args)
	}
	m.undefinedIf(!o.spans(callee.Bits) || o.global == nil || o.global.Kind != ir.Function, "a call of something that is no function")
	if f := m.module.FuncOf(o.global); f != nil {
		if !m.sameShape(o.global.ValueType, in.f.CallSite(in.id).Type) {
			m.halt(Unsupported, "a call of "+o.name+" with another type")
		}
		return m.invoke(m.decoded(f), args, in)
	}
	if result, ok := m.cxxRuntime(o.global.Name, args); ok {
		return result
	}
	if result, ok := m.library(in, o.global.Name, args); ok {
		return result
	}
	if !m.opts.Stubs {
		m.halt(Unsupported, "a call of "+o.name+", which has no body")
	}
	return m.stub(in, o.global.Name, args)
}

// sameShape reports whether two function types differ at most in what their pointers point to.
func (m *Machine) sameShape(a, b ir.Type) bool {
	if a == b {
		return true
	}
	types := m.module.Types
	alike := func(x, y ir.Type) bool { return x == y || x.IsPointer() && y.IsPointer() }
	resultA, paramsA, _ := types.Signature(a)
	resultB, paramsB, _ := types.Signature(b)
	return alike(resultA, resultB) && slices.EqualFunc(paramsA, paramsB, alike)
}
