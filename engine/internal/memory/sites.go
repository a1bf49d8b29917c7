package memory

import "scevscript/engine/internal/ir"

// An origin is the object of a pointer, in terms that outlast the body.
type origin struct {
	from   source
	index  int32 // of the parameter, or of the site
	global *ir.Global
}

type source uint8

const (
	fromNothing source = iota // no pointer, or one that leads nowhere
	fromStack                 // memory that the caller never sees
	fromAllocator
	fromParam
	fromGlobal
	fromSite // the result of a call, which may turn out to be new
	fromMemory
)

// An argument is a pointer from least to most bytes into its origin, or an integer that is a parameter or within bounds.
type argument struct {
	origin
	passed
	size     int64 // of the object, if that is a constant that the body shows; else 0
	local    int32 // numbers the caller's own stack slots and results from 1; 0 for any other object
	twice    bool  // another argument leads to the same object
	integer  bool  // the origin is an integer parameter
	kept     bool  // unless the callee's body says otherwise
	returned bool  // it is based on what the function returns
}

// passed bounds an offset, or an integer read as signed.
type passed struct {
	least, most int64
	known       bool
}

// A site is a call that may lead to a body.
type site struct {
	callee     *ir.Global
	args       []argument
	declared   []effect // what it does if it does not
	allowed    mode     // by its attributes
	leaving    bool     // nothing follows it but the way out
	invoke     bool
	repeatable bool    // by its attributes
	interacts  bool    // by its attributes
	operands   []*Term // for the size of its result; see operandTerms
}

func (d *digester) addSite(call ir.Value, callee *ir.Global, deadEnd bool) {
	f := d.f
	s := site{
		callee: callee, args: make([]argument, len(f.CallArgs(call))), declared: attributeEffects(nil, f, call),
		allowed: (reads | writes | frees) &^ excluded(f.CallAttrs(call)), leaving: deadEnd, invoke: f.Op(call) != ir.OpCall,
		repeatable: repeatable(f, call), interacts: interacts(f, call),
	}
	for i, v := range f.CallArgs(call) {
		arg := &s.args[i]
		switch t := f.Type(v); {
		case t.IsPointer():
			*arg = d.pointerArgument(v)
			arg.kept, arg.returned = d.leaks(call, i), d.object(v) == d.returned
			d.describeObject(arg, call, i)
			if f.IsConst(d.object(v)) {
				d.takeIndices(v)
				d.takeAll(d.object(v))
			}
			continue
		case t.IsVector():
			arg.from = fromMemory
		case !isSmallInt(t) || !d.program.encloses(d.program.canonical(callee)):
		case f.Op(v) == ir.OpParam:
			arg.origin = origin{from: fromParam, index: int32(f.ParamIndex(v))}
			arg.integer = true
		default:
			arg.passed = d.boundsOf(v)
		}
		if f.IsConst(v) {
			d.takeAll(v)
		}
	}
	if f.Type(call).IsPointer() {
		if d.sites == nil {
			d.sites = map[ir.Value]int32{}
		}
		d.sites[call], s.operands = int32(len(d.calls)), d.operandTerms(call)
	}
	d.calls = append(d.calls, s)
}

func (d *digester) pointerArgument(pointer ir.Value) argument {
	if !d.f.Type(pointer).IsPointer() || leadsNowhere(d.f, pointer) {
		if d.f.Type(pointer).IsVector() {
			return argument{origin: origin{from: fromMemory}}
		}
		return argument{}
	}
	object := d.object(pointer)
	arg := argument{origin: d.originOf(object), passed: passed{least: -infinite, most: infinite}}
	if arg.from == fromParam || arg.from == fromGlobal {
		if _, _, far := d.split(pointer); far.base == object {
			arg.least, arg.most = far.least, far.most
		}
	}
	return arg
}

func (d *digester) originOf(object ir.Value) origin {
	f := d.f
	switch op := f.Op(object); {
	case op == ir.OpAlloca, op == ir.OpParam && f.ValueAttrs(object).ByVal != 0:
		return origin{from: fromStack}
	case op == ir.OpParam:
		return origin{from: fromParam, index: int32(f.ParamIndex(object))}
	case op == ir.OpGlobal && f.GlobalOf(object).Kind == ir.Variable:
		return origin{from: fromGlobal, global: f.GlobalOf(object)}
	case op.IsCall() && allocates(f, object):
		return origin{from: fromAllocator}
	}
	if index, isSite := d.sites[object]; isSite {
		return origin{from: fromSite, index: index}
	}
	return origin{from: fromMemory}
}

// via restates an effect on an argument as one on the argument's origin. It has no mode if no caller can see it.
func (e effect) via(arg argument) effect {
	e.arg, e.span = noArg, e.span.shifted(arg.least, arg.most)
	switch {
	case arg.integer || arg.from <= fromAllocator:
		e.mode = 0
	case arg.from == fromParam:
		e.arg = arg.index
	case arg.from == fromGlobal:
		e.kind, e.global = variable, arg.global
	case arg.from == fromSite:
		e.arg, e.span = firstSite-arg.index, span{}
	default:
		e.span = span{}
	}
	return e
}

// firstSite is the arg of an effect on the result of a digest's first site. The others follow downwards.
const firstSite = noArg - 1
