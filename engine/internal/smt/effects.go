package smt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// What an execution adds to the model's rules for integers and pointers: memory and events.

// opaqueBits is the width of the word that stands for a vector or aggregate, with any poison in its parts.
const opaqueBits = 64

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

func widthOfType(f *ir.Func, t ir.Type) int {
	switch {
	case t.IsPointer():
		return f.Module.Layout.PointerBits(t)
	case t.IsInt() || t.IsFloat():
		return t.Bits()
	}
	return opaqueBits
}

func isScalar(t ir.Type) bool { return t.IsInt() || t.IsFloat() || t.IsPointer() }

func (e *execution) width(v ir.Value) int { return widthOfType(e.f, e.f.Type(v)) }

func (e *execution) typeName(t ir.Type) string {
	types := e.f.Module.Types
	if t = types.WithoutPointee(t); isScalar(t) {
		return types.String(t)
	}
	return e.resolve(types.String(t))
}

// A role says how an instruction bears on memory and on the world.
type role uint8

const (
	computes role = iota
	isIgnored
	loads
	stores
	isEvent
)

func roleOf(f *ir.Func, v ir.Value) role {
	op, effects := f.Op(v), f.Effects(v)
	switch id := f.Intrinsic(v); {
	case id == ir.Assume, id == ir.Prefetch:
		return isIgnored
	case op == ir.OpAlloca, op == ir.OpLandingPad, op == ir.OpInvoke, id == ir.StackSave, id == ir.WidenableCondition:
		return isEvent
	case op == ir.OpLoad && !effects.Any(ir.Synchronizes) && !f.Flags(v).Has(ir.Atomic):
		return loads
	case op == ir.OpStore && !effects.Any(ir.Synchronizes) && !f.Flags(v).Has(ir.Atomic):
		return stores
	case op == ir.OpLoad, effects.Any(ir.SideEffects | ir.IsConvergent):
		return isEvent
	}
	return computes
}

func (e *execution) operand(v ir.Value) datum {
	d := datum{value: e.of(v)}
	if !e.f.Type(v).IsPointer() {
		return d
	}
	object, known := e.objects[v]
	switch op := e.f.Op(v); {
	case known:
		d.object = object
	case op == ir.OpGlobal:
		d = e.global(v)
	case op == ir.OpGEP || op == ir.OpBitCast:
		d.object = e.operand(e.f.Arg(v, 0)).object
	case op != ir.OpNull:
		d.object = e.appliedToken("the object at", e.wordArgument(d.number, e.width(v), false))
	}
	return d
}

func (e *execution) global(v ir.Value) datum {
	return e.strategy.global(e, e.f.GlobalOf(v), e.resolve(e.f.Ref(v)), e.width(v))
}

// define gives v its value, with what its attributes and metadata add.
func (e *execution) define(v ir.Value, d datum) {
	e.values[v], e.objects[v] = d.value, d.object
	e.record(v, func(ir.Value) value { return d.value })
	if e.f.IsNoUndef(v) {
		e.requireDefined(datum{e.values[v], d.object}, e.f.Type(v))
		if e.f.Op(v) != ir.OpInvoke { // what follows is undefined anyway if it is poison
			e.values[v] = value{e.values[v].number, falsehood}
		}
	}
}

func (e *execution) requireDefined(d datum, t ir.Type) {
	if e.require(e.not(d.poison), true); !isScalar(t) {
		e.require(e.predicate("no part is poison", e.wordArgument(d.number, opaqueBits, true)), true)
	}
}

// keeping applies the attributes of an argument or a result.
func (e *execution) keeping(attrs *ir.Attrs, v ir.Value) datum {
	d := e.operand(v)
	if bits := e.bits(v); bits > 0 {
		var ranges []ir.Interval
		if attrs.Range != nil {
			ranges = append(ranges, *attrs.Range)
		}
		d.value = e.promising(d.value, bits, ranges, attrs.Has(ir.NonNull))
	}
	if attrs.Has(ir.NoUndef) {
		e.requireDefined(d, e.f.Type(v))
		d.poison = falsehood
	}
	return d
}

func (e *execution) step(v ir.Value) {
	switch op := e.f.Op(v); op {
	case ir.OpBr, ir.OpSwitch:
	case ir.OpUnreachable:
		e.require(falsehood, true)
	case ir.OpRet:
		result := map[ir.Value]datum{}
		for _, arg := range e.f.Args(v) {
			result[0] = e.keeping(e.f.Global.ResultAttrs(), arg)
		}
		e.returns = append(e.returns, arrival{e.now(), result})
	default:
		if op.IsTerminator() && op != ir.OpInvoke && op != ir.OpResume || op.IsPad() && op != ir.OpLandingPad {
			e.obstacle = "the instruction " + op.String() + " is not modelled"
		} else if op.IsCall() && e.f.CallAttrs(v)&ir.ReturnsTwice != 0 {
			e.obstacle = "a function that returns twice is not modelled"
		}
		e.act(v)
	}
}

func (e *execution) act(v ir.Value) {
	switch roleOf(e.f, v) {
	case isIgnored:
		if e.f.Intrinsic(v) == ir.Assume {
			condition := e.of(e.f.Arg(v, 0))
			e.require(e.and(e.not(condition.poison), e.isSet(condition.number)), true)
		}
		if len(e.f.CallSite(v).Bundles) > 0 {
			e.requireOpaquely(v, e.tokenArgument(e.world))
		}
	case loads:
		e.define(v, e.promisedOf(v, e.strategy.load(e, e.accessed(v), e.f.Type(v))))
	case stores:
		stored := e.f.Arg(v, 0)
		e.strategy.store(e, e.accessed(v), e.operand(stored), e.f.Type(stored))
	case isEvent:
		e.event(v)
	case computes:
		e.define(v, e.computed(v))
	}
}

func (e *execution) accessed(v ir.Value) datum {
	address, t := e.f.Access(v)
	at, size := e.operand(address), e.f.Module.Layout.StoreSize(t)
	if size.Scalable {
		e.obstacle = "scalable vectors are not modelled"
	}
	at.number = e.wrap(at.number, e.width(address), false)
	e.require(e.and(e.not(at.poison), e.strategy.accessible(e, v, at, size.Bytes)), false)
	return at
}

func (e *execution) computed(v ir.Value) datum {
	op, t := e.f.Op(v), e.f.Type(v)
	switch {
	case op == ir.OpSelect && e.f.Type(e.f.Arg(v, 0)) == ir.I1 && isScalar(t) && e.f.Flags(v) == 0:
		condition := e.of(e.f.Arg(v, 0))
		d := e.pickDatum(e.isSet(condition.number), e.operand(e.f.Arg(v, 1)), e.operand(e.f.Arg(v, 2)))
		d.poison = e.or(condition.poison, d.poison)
		return d
	case op == ir.OpFreeze:
		return e.freeze(v)
	case op.IsDivision() && t.IsInt():
		e.requireDivisible(v)
	case op.IsDivision():
		e.requireOpaquely(v)
	case op.IsCall() && e.f.CallAttrs(v)&ir.Speculatable == 0:
		e.requireOpaquely(v, e.context(v)...)
	case op.IsCall():
		e.operands(v) // for what their attributes require
	}
	delete(e.objects, v)
	if op.IsCall() && e.f.Intrinsic(v) != ir.NotIntrinsic && e.narrowsArguments(v) {
		e.obstacle = "a range on the argument of an intrinsic is not modelled"
	}
	if e.values[v] = e.compute(v); t.IsPointer() && op != ir.OpGEP && op != ir.OpBitCast {
		return datum{e.values[v], e.appliedToken("the object of "+e.operation(v), append(e.operands(v), e.context(v)...)...)}
	}
	return e.operand(v)
}

// narrowsArguments reports whether a call makes some values of an argument poison.
func (e *execution) narrowsArguments(call ir.Value) bool {
	for i := range e.f.CallArgs(call) {
		if e.f.ArgAttrs(call, i).Range != nil {
			return true
		}
	}
	return false
}

// freeze lets the original make the choice that the replacement makes for the same operand in the same segment.
func (e *execution) freeze(v ir.Value) datum {
	x, t := e.operand(e.f.Arg(v, 0)), e.f.Type(v)
	key := fmt.Sprint("the choice for ", x.text, " in ", e.segment)
	e.choices[key]++
	choice := e.anyDatum(fmt.Sprint(key, e.choices[key]), t)
	if !isScalar(t) {
		choice = e.anyDatum("frozen", t, append(e.arguments(x, t), e.arguments(choice, t)...)...)
		x.poison = truth
	}
	d := e.pickDatum(x.poison, choice, x)
	d.poison = falsehood
	return d
}

func (e *execution) objectBehind(pointer ir.Value) extent {
	return e.strategy.extent(e, e.operand(e.f.Arg(pointer, 0)).object, e.bits(pointer))
}

// event adds an instruction to the history of the world, which decides all that it does.
func (e *execution) event(v ir.Value) {
	found := append(e.operands(v), e.tokenArgument(e.world))
	effects := e.f.Effects(v)
	if effects.Any(ir.Reads | ir.Writes | ir.MayNotContinue) {
		found = append(found, e.strategy.visible(e)...)
	}
	e.world = e.appliedToken(e.operation(v), found...)
	world := e.tokenArgument(e.world)
	if effects.Any(ir.Writes) {
		e.memory = e.appliedToken("the memory after", world)
	}
	if effects.Any(ir.MayNotContinue) && e.f.Op(v) != ir.OpInvoke {
		goesOn := onlyIf(e.f.Op(v) != ir.OpResume, func() formula { return e.predicate("it returns", world) })
		e.stops = append(e.stops, arrival{moment: moment{e.and(e.running, e.not(goesOn)), e.memory, e.world}})
		e.running = e.and(e.running, goesOn)
	}
	result := e.anyDatum("the result", e.f.Type(v), world)
	if e.f.Op(v) == ir.OpAlloca {
		result.poison = falsehood
	}
	if result = e.strategy.happened(e, v, result); e.f.Type(v) == ir.Void {
		return
	}
	running := e.running
	if e.f.Op(v) == ir.OpInvoke { // its attributes promise nothing if it unwinds
		e.running = e.and(running, e.predicate("it returns", world))
	}
	e.define(v, result)
	e.running = running
}

func (e *execution) leaveInvoke(v ir.Value) {
	world, targets := e.tokenArgument(e.world), e.f.Targets(v)
	returns := e.predicate("it returns", world)
	unwinds := e.predicate("it unwinds to "+e.clauses(e.f.FirstNonPhi(targets[1])), world)
	e.edges[flow.Edge{From: e.block, To: targets[0]}] = e.and(e.running, returns)
	e.edges[flow.Edge{From: e.block, To: targets[1]}] = e.and(e.running, e.not(returns), unwinds)
	e.stops = append(e.stops, arrival{moment: moment{e.and(e.running, e.not(returns), e.not(unwinds)), e.memory, e.world}})
}

func (e *execution) clauses(pad ir.Value) string {
	text := fmt.Sprint(e.f.Flags(pad))
	for _, clause := range e.f.Args(pad) {
		text += " " + irtext.Operand(e.f, clause)
	}
	return text
}
