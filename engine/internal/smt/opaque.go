package smt

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// An operation without a rule is an unknown function of its operands, the same for both programs.

// anyDatum returns the result of a function.
func (e *execution) anyDatum(name string, t ir.Type, args ...argument) datum {
	bits := widthOfType(e.f, t)
	d := datum{value: value{e.applied(name, bits, !t.IsPointer() && bits > 1, args...), e.predicate("poison: "+name, args...)}}
	if t.IsPointer() {
		d.object = e.appliedToken("the object of "+name, args...)
	}
	return d
}

// arguments are equal exactly if the values are.
func (e *execution) arguments(d datum, t ir.Type) []argument {
	bits := widthOfType(e.f, t)
	if !e.bitVectors {
		d.number = e.wrap(d.number, bits, !t.IsPointer() && bits > 1)
	}
	args := []argument{truthArgument(d.poison), e.wordArgument(e.choose(d.poison, small(0), d.number), bits, !t.IsPointer() && bits > 1)}
	if t.IsPointer() {
		args = append(args, e.tokenArgument(e.choose(d.poison, small(0), d.object)))
	}
	return args
}

func (e *execution) operands(v ir.Value) (args []argument) {
	for i, arg := range e.f.Args(v) {
		d := e.operand(arg)
		if e.f.Op(v).IsCall() && i < e.f.CallSite(v).NumArgs {
			d = e.keeping(e.f.ArgAttrs(v, i), arg)
		}
		args = append(args, e.arguments(d, e.f.Type(arg))...)
	}
	return args
}

// context returns what an instruction that changes nothing depends on, besides its operands.
func (e *execution) context(v ir.Value) []argument {
	if e.f.Effects(v).Any(ir.Reads) {
		return append(e.strategy.visible(e), e.tokenArgument(e.world))
	}
	if id := e.f.Intrinsic(v); id == ir.OtherIntrinsic || id == ir.ThreadLocalAddress || e.f.Op(v) == ir.OpIntToPtr {
		return []argument{e.tokenArgument(e.world)}
	}
	return nil
}

func (e *execution) requireOpaquely(v ir.Value, context ...argument) {
	e.require(e.predicate("defined: "+e.operation(v), append(e.operands(v), context...)...), true)
}

// operation spells all that an instruction says besides its operands.
func (e *execution) operation(v ir.Value) string {
	f, op := e.f, e.f.Op(v)
	if op == ir.OpInvoke {
		op = ir.OpCall
	}
	words := []string{op.String(), fmt.Sprint(f.Flags(v), f.Pred(v), f.Ranges(v)), e.typeName(f.Type(v))}
	for _, arg := range f.Args(v) {
		words = append(words, e.typeName(f.Type(arg)))
	}
	switch op {
	case ir.OpCall:
		site := f.CallSite(v)
		attrs := []string{site.Conv, site.FnAttrs().Text, site.ResultAttrs().Text, fmt.Sprint(site.NumArgs, site.Bundles, site.Forwards)}
		for i := range site.NumArgs {
			attrs = append(attrs, site.ParamAttrs(i).Text)
		}
		words = append(words, e.resolve(strings.Join(attrs, ",")))
	case ir.OpGEP, ir.OpAlloca:
		words = append(words, e.typeName(f.SourceType(v)))
	case ir.OpExtractValue, ir.OpInsertValue:
		words = append(words, fmt.Sprint(f.Indices(v)))
	case ir.OpAtomicRMW:
		words = append(words, f.RMWOp(v).String())
	default:
	}
	if f.Flags(v).Has(ir.Atomic) || op == ir.OpFence || op == ir.OpCmpXchg || op == ir.OpAtomicRMW {
		words = append(words, f.Ordering(v))
	}
	if f.IsInstr(v) {
		words = append(append(words, fmt.Sprint(f.Align(v))), e.promises(v)...)
	}
	return strings.Join(words, " ")
}

// promises returns the metadata of v that may make it poison or undefined, and that has no rule here.
func (e *execution) promises(v ir.Value) (texts []string) {
	harmless := []string{"dbg", "prof", "annotation", "srcloc", "nontemporal", "DIAssignID", "heapallocsite", "nosanitize", "unpredictable"}
	for kind, node := range e.f.Attachments(v) {
		modelled := e.bits(v) > 0 && (kind == "range" || kind == "nonnull") || kind == "noundef"
		if !modelled && !slices.Contains(harmless, kind) {
			texts = append(texts, kind+" "+e.resolve(string(node)))
		}
	}
	return texts
}

// promisedOf adds the poison that a load's metadata may, where that has no rule here.
func (e *execution) promisedOf(load ir.Value, d datum) datum {
	t := e.f.Type(load)
	for _, promise := range e.promises(load) {
		switch kind, _, _ := strings.Cut(promise, " "); {
		case !slices.Contains([]string{"align", "range", "nonnull", "nofpclass"}, kind):
		case isScalar(t):
			d.poison = e.or(d.poison, e.predicate("it breaks "+promise, e.arguments(d, t)...))
		default:
			d = e.anyDatum(promise+e.typeName(t), t, e.arguments(d, t)...)
		}
	}
	return d
}

// unmodelled gives a constant or an instruction that changes nothing as an unknown function of its operands. An undef
// is poison in the replacement, which is the worst that it can be, and in the original some value.
func (e *execution) unmodelled(v ir.Value) value {
	f, t := e.f, e.f.Type(v)
	switch op := f.Op(v); {
	case op == ir.OpGlobal:
		return e.global(v).value
	case op == ir.OpUndef && e.side == replacement:
		return value{small(0), truth}
	case op == ir.OpUndef:
		return value{e.unknown(e.width(v), !t.IsPointer(), "undef"), falsehood}
	case f.IsConst(v):
		return e.constant(v)
	case e.isStrict(v):
		return e.strictly(v)
	}
	return e.anyDatum(e.operation(v), t, append(e.operands(v), e.context(v)...)...).value
}

func (e *execution) constant(v ir.Value) value {
	t := e.f.Type(v)
	if x, ok := e.f.Float(v); ok && !math.IsNaN(x) { // a NaN's bits do not survive conversion
		return value{literal(interp.FloatBits(x, t.Bits())), falsehood}
	}
	text := irtext.Operand(e.f, v)
	if strings.Contains(text, "undef") && e.side == replacement {
		text += " after"
	}
	d := e.anyDatum(e.typeName(t)+e.resolve(text), t)
	if len(e.f.Args(v)) == 0 || !isScalar(t) {
		d.poison = falsehood
	}
	return d.value
}

// isStrict reports whether v works on scalars, and is poison whenever one of them is.
func (e *execution) isStrict(v ir.Value) bool {
	op, id := e.f.Op(v), e.f.Intrinsic(v)
	arithmetic := op.IsBinary() || op.IsCast() || op == ir.OpFNeg || op == ir.OpFCmp || id >= ir.SMax && id <= ir.UShlSat || id >= ir.FAbs && id <= ir.FMulAdd
	return arithmetic && isScalar(e.f.Type(v)) && !slices.ContainsFunc(e.f.Args(v), func(arg ir.Value) bool { return !isScalar(e.f.Type(arg)) })
}

func (e *execution) strictly(v ir.Value) value {
	var args []argument
	inherited := falsehood
	for _, arg := range e.f.Args(v) {
		x := e.of(arg)
		args, inherited = append(args, e.wordArgument(x.number, e.width(arg), e.width(arg) > 1)), e.or(inherited, x.poison)
	}
	d := e.anyDatum(e.operation(v), e.f.Type(v), args...)
	if op := e.f.Op(v); e.f.Flags(v)&ir.PoisonFlags == 0 && op != ir.OpFPToSI && op != ir.OpFPToUI && op != ir.OpCall {
		d.poison = falsehood
	}
	return value{d.number, e.or(inherited, d.poison)}
}
