package ir

// CallSite is what a call, invoke or callbr says besides its operands. It never changes.
type CallSite struct {
	Signature
	Type     Type // the function type
	NumArgs  int
	Bundles  []Bundle
	Forwards bool // its arguments end in ..., to pass on the caller's own
}

// Bundle is an operand bundle. Its operands are Args[Start:End] of the call.
type Bundle struct {
	Tag        string
	Start, End int
}

// CallSite returns the details of the call v.
func (f *Func) CallSite(v Value) *CallSite { return &f.calls[f.values[v].aux] }

// CallArgs returns the arguments of the call v, on the terms of Args.
func (f *Func) CallArgs(v Value) []Value { return f.Args(v)[:f.CallSite(v).NumArgs] }

// Callee returns the operand that the call v calls.
func (f *Func) Callee(v Value) Value {
	args := f.Args(v)
	return args[len(args)-1]
}

// CalledFunc returns the function that v calls by name and with its own type, or nil.
func (f *Func) CalledFunc(v Value) *Global {
	if !f.Op(v).IsCall() {
		return nil
	}
	if g := f.GlobalOf(f.Callee(v)); g != nil && g.Kind == Function && g.ValueType == f.CallSite(v).Type {
		return g
	}
	return nil
}

// Intrinsic returns the intrinsic that v calls, or NotIntrinsic.
func (f *Func) Intrinsic(v Value) Intrinsic {
	if g := f.CalledFunc(v); g != nil {
		return g.Intrinsic
	}
	return NotIntrinsic
}

// CallAttrs returns the function attributes of the call v and of its callee together.
func (f *Func) CallAttrs(v Value) Attr {
	site := f.CallSite(v)
	set := site.FnAttrs().Set
	if g := f.CalledFunc(v); g != nil {
		callee := g.FnAttrs().Set | intrinsics[g.Intrinsic].attrs
		if len(site.Bundles) > 0 && g.Intrinsic != Assume { // a bundle may touch any memory
			callee &^= NoRead | NoWrite | ArgMemOnly | InaccessibleMemOnly | WritesArgMemOnly
		}
		set |= callee
	}
	return set
}

// ArgAttrs returns the attributes of argument i of the call v, with those of the callee's parameter.
func (f *Func) ArgAttrs(v Value, i int) *Attrs {
	site := f.CallSite(v).ParamAttrs(i)
	if g := f.CalledFunc(v); g != nil {
		return merged(site, g.ParamAttrs(i))
	}
	return site
}

// ValueAttrs returns the attributes of a parameter or of a call's result; other values have none.
func (f *Func) ValueAttrs(v Value) *Attrs {
	switch op := f.Op(v); {
	case op == OpParam:
		return f.Global.ParamAttrs(f.ParamIndex(v))
	case !op.IsCall():
		return &noAttrs
	}
	site := f.CallSite(v).ResultAttrs()
	if g := f.CalledFunc(v); g != nil {
		return merged(site, g.ResultAttrs())
	}
	return site
}
