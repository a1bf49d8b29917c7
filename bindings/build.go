package bindings

import (
	"fmt"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// declareBuilding adds what a pass needs to know of instructions and loops, and to make any of them.
func declareBuilding(r *registry) {
	method(r, "build(text, before)", "Makes any instruction but a phi or a terminator from its IR text, which may name the function's "+
		"values: `f.build(\"%%y = fadd fast double %s, 1.0\" % x, before)`.", func(c *call, f engine.Function) (any, error) {
		var text string
		var before engine.Value
		return c.then(c.unpack(&text, &before), func() (any, error) { return f.Build(before, text) })
	})
	method(r, `call(callee, arguments, before, type = "void", align = [], name = "")`, "Calls a function or an intrinsic, whose type "+
		"suffixes may be left out, as in `\"llvm.memset\"`. One that the module lacks is declared, to return `type`. `align` lists "+
		"the alignments of the pointer arguments.", callFunction)
	method(r, "declare(name, type)", "The function of that name and type, such as `\"i32 (ptr, ...)\"`, declared if the module lacks it.",
		func(c *call, f engine.Function) (any, error) {
			var name string
			var given starlark.Value
			if err := c.unpack(&name, &given); err != nil {
				return nil, err
			}
			t, err := toType(f.Module(), given)
			return c.then(err, func() (any, error) { return f.Declare(name, t) })
		})
	method1(r, "has_attribute(name)", "Whether it has a string attribute, such as `no-builtins`, or one of `optsize`, `minsize`, "+
		"`strictfp`, `mustprogress`, `willreturn`, `nounwind` and `presplitcoroutine`.",
		func(f engine.Function, name string) (bool, error) { return f.HasAttribute(name), nil })

	field(r, "effects", "What it may do besides computing and branching: a list of `reads`, `writes`, `throws`, `stops` (never returns), "+
		"`synchronizes` (volatile or atomic) and `convergent`.", engine.Value.Effects)
	field(r, "alignment", "The bytes to which an access's address is aligned, or None.", func(v engine.Value) any { return orNone(v.Alignment()) })
	field(r, "branch_weights", "How often a terminator goes to each of its `targets`, relative to the others; empty if unknown.",
		engine.Value.BranchWeights)
	method1(r, "set_branch_weights(weights)", "Replaces its `branch_weights`.",
		func(v engine.Value, weights []uint64) (any, error) { return nil, v.SetBranchWeights(weights) })
	field(r, "size", "The bytes that a load or store of it touches, or None.", func(t engine.Type) any { return orNone(t.Size()) })

	field(r, "metadata", "Its `!llvm.loop`, where `#pragma clang loop` ends up: a dict from names such as `llvm.loop.unroll.count` to "+
		"ints and bools.", engine.Loop.Metadata)
	method1(r, "set_metadata(changes)", "Changes some entries of its `metadata`. None removes one.",
		func(l engine.Loop, changes loopProperties) (any, error) { return nil, l.SetMetadata(changes) })
}

func callFunction(c *call, f engine.Function) (_ any, err error) {
	var described engine.Call
	var before engine.Value
	var result starlark.Value
	var aligns []*uint64
	if err := c.unpack(&described.Callee, &described.Arguments, &before, &result, &aligns, &described.Name); err != nil {
		return nil, err
	}
	described.Aligns = make([]uint64, len(aligns))
	for i, align := range aligns {
		if align != nil {
			described.Aligns[i] = *align
		}
	}
	if described.Result, err = toType(f.Module(), result); err != nil {
		return nil, err
	}
	return f.Call(before, described)
}

// loopProperties are changes to a loop's metadata.
type loopProperties map[string]any

func (p *loopProperties) Unpack(v starlark.Value) error {
	dict, ok := v.(*starlark.Dict)
	if !ok {
		return wrongType(v, "dict")
	}
	*p = loopProperties{}
	for key, value := range dict.Entries() {
		name, ok := starlark.AsString(key)
		if !ok {
			return fmt.Errorf("key %s: %w", key, wrongType(key, "string"))
		}
		(*p)[name] = plainValue(value)
	}
	return nil
}

// plainValue converts None, a bool or a small int. Anything else stays as it is, for whoever reads it to refuse.
func plainValue(v starlark.Value) any {
	if b, ok := v.(starlark.Bool); ok {
		return bool(b)
	} else if n, err := starlark.AsInt32(v); err == nil {
		return n
	} else if v == starlark.None {
		return nil
	}
	return v
}
