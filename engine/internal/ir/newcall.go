package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Declare returns the function with the given name and type, and declares it if the module lacks it.
func (f *Func) Declare(name string, t Type) (*Global, error) {
	m := f.Module
	switch g := f.Lookup(name); {
	case name == "" || strings.Contains(name, "\x00"):
		return nil, fmt.Errorf("%q cannot name a function", name)
	case g == nil:
	case g.Kind != Function:
		return nil, fmt.Errorf("%s is not a function", g.AppendRef(nil))
	case g.ValueType != t:
		return nil, fmt.Errorf("%s has type %s, not %s", g.AppendRef(nil), m.Types.String(g.ValueType), m.Types.String(t))
	}
	return f.declare(name, t), nil
}

// Lookup returns the global of that name in the input, or a function that an edit has declared, or nil.
// For what is no intrinsic it looks at every function, so it must not run beside edits of another.
func (f *Func) Lookup(name string) *Global {
	g := cmp.Or(f.Module.NamedGlobal(name), f.declaredNamed(name))
	for i := 0; g == nil && i < len(f.Module.Funcs) && !strings.HasPrefix(name, "llvm."); i++ {
		g = f.Module.Funcs[i].declaredNamed(name)
	}
	return g
}

// declaredNamed returns the function of that name which an edit of f has declared, or nil.
func (f *Func) declaredNamed(name string) *Global {
	if i := slices.IndexFunc(f.declared, func(g *Global) bool { return g.Name == name }); i >= 0 {
		return f.declared[i]
	}
	return nil
}

// Overloaded returns the full name of an intrinsic that the engine knows, for a function type. Any
// other name, and one that has its suffixes, comes back as it is.
func (m *Module) Overloaded(name string, t Type) string {
	id := LookupIntrinsic(name)
	if name != id.String() && !slices.Contains(otherPureIntrinsics[:], strings.TrimPrefix(name, "llvm.")) {
		return name
	}
	result, params, _ := m.Types.Signature(t)
	var types []Type
	switch {
	case id == Assume, id == NoAliasScopeDecl, id == Trap, id == SideEffect:
	case len(params) == 0:
		types = []Type{result}
	case id == MemSet && len(params) > 2:
		types = []Type{params[0], params[2]}
	case (id == MemCpy || id == MemMove) && len(params) > 2:
		types = params[:3]
	case id == PtrMask, name == "llvm.powi":
		types = params
	case id == SCmp, id == UCmp, id == ObjectSize, id == OtherPureIntrinsic && result.IsInt() && result != I1:
		types = []Type{result, params[0]}
	case id == LifetimeStart, id == LifetimeEnd:
		types = params[len(params)-1:]
	default:
		types = params[:1]
	}
	symbol := []byte(name)
	for _, t := range types {
		symbol = m.Types.appendMangled(append(symbol, '.'), t)
	}
	return string(symbol)
}

// Call calls a function by its own convention. Pointer arguments are promised the alignments that are
// given for them, in order, unless those are 0.
func (b Builder) Call(callee *Global, args []Value, aligns []uint64, name string) Value {
	site := CallSite{Type: callee.ValueType, NumArgs: len(args)}
	site.Conv, site.Result, site.Params = callee.Conv, callee.Result, make([]*Attrs, len(args))
	for i, arg := range args {
		attrs := *callee.ParamAttrs(i)
		if callee.Intrinsic != NotIntrinsic { // no convention rests on its attributes
			attrs = Attrs{}
		}
		if b.F.Type(arg).IsPointer() && len(aligns) > 0 {
			if align := aligns[0]; align > 0 && attrs.Align == 0 {
				attrs.Align, attrs.Text = align, strings.TrimSpace(attrs.Text+" align "+strconv.FormatUint(align, 10))
			}
			aligns = aligns[1:]
		}
		site.Params[i] = &attrs
	}
	return b.call(callee, site, slices.Clone(args), name)
}
