package bindings

import (
	"fmt"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

func declareEdits(r *registry) {
	method(r, `insert(opcode, operands, before, type = None, predicate = None, flags = [], name = "")`,
		"Makes an instruction and returns it: a binary operation, a cast or `load` of the given `type`, `icmp`, `select`, `freeze`, "+
			"`store`, `getelementptr` by a number of bytes, `umin`, `umax`, `smin` or `smax`. An int operand takes the type of "+
			"another. Like every edit, it is refused with nothing changed if the function would become invalid.", insert)
	method(r, "constant(n, type)", "A constant, as an operand: from an int, or from IR text such as `\"1.5\"` or `\"null\"`. "+
		"A type can be given by its text, such as `\"i32\"`.", constant)
	method(r, `insert_phi(type, name = "")`, "Makes a phi that takes poison from every predecessor, until `set_incoming` says otherwise.", insertPhi)

	field(r, "flags", "The list of its flags among `nuw`, `nsw`, `exact`, `disjoint`, `nneg`, `samesign`, `inbounds`, `nusw` and `volatile`.",
		engine.Value.Flags)
	method1(r, "set_flags(flags)", "Replaces its `flags`.", func(v engine.Value, flags []string) (any, error) { return nil, v.SetFlags(flags) })
	method1(r, "drop_metadata(kinds)", "Removes its attachments of some kinds, such as `range`, whose promises an edit has made untrue.",
		func(v engine.Value, kinds []string) (any, error) { return nil, v.DropMetadata(kinds) })
	method(r, "replace_uses(w, keep = [])", "Makes its users, except those in `keep`, use `w`, which may be an int. "+
		"Refused, with nothing changed, if `w` does not dominate a use.", replaceUses)
	method(r, "set_operand(index, w)", "Replaces one operand by a value or an int.", setOperand)
	method(r, "set_incoming(block, w)", "Replaces what a phi takes from a predecessor, by a value or an int.", setIncoming)
	method1(r, "move_before(other)", "Moves an instruction.", func(v, other engine.Value) (any, error) { return nil, v.MoveBefore(other) })
	method0(r, "erase()", "Removes an instruction that nothing uses. Any later use of the handle is an error.",
		func(v engine.Value) (any, error) { return nil, v.Erase() })
}

// toType takes a type or its name. An absent argument gives the zero Type.
func toType(m *engine.Module, v starlark.Value) (engine.Type, error) {
	if name, ok := v.(starlark.String); ok {
		return m.Type(string(name))
	}
	t, ok := as[engine.Type](v)
	if !ok && v != nil {
		return t, wrongType(v, "type or string")
	}
	return t, nil
}

// toOperand takes a value as it is, and makes an int a constant of type t.
func toOperand(f engine.Function, v starlark.Value, t engine.Type) (engine.Value, error) {
	if n, ok := v.(starlark.Int); ok {
		if t.IsZero() {
			return engine.Value{}, fmt.Errorf("nothing gives %s a type; use f.constant", n)
		}
		return f.Constant(t, n.BigInt())
	}
	value, ok := as[engine.Value](v)
	if !ok {
		return value, wrongType(v, "value or int")
	}
	return value, nil
}

func insert(c *call, f engine.Function) (_ any, err error) {
	var in engine.Instruction
	var operands []starlark.Value
	var before engine.Value
	var resultType starlark.Value
	if err := c.unpack(&in.Opcode, &operands, &before, &resultType, &in.Predicate, &in.Flags, &in.Name); err != nil {
		return nil, err
	}
	if in.Type, err = toType(f.Module(), resultType); err != nil {
		return nil, err
	}
	intType := in.Type
	for i, operand := range operands {
		switch v, ok := as[engine.Value](operand); {
		case !ok, i == 0 && in.Opcode == "select", in.Opcode == "store":
		case v.Type().IsPointer():
			intType, _ = f.Module().Type(fmt.Sprint("i", v.Type().Bits()))
		default:
			intType = v.Type()
		}
	}
	in.Operands = make([]engine.Value, len(operands))
	for i, operand := range operands {
		if in.Operands[i], err = toOperand(f, operand, intType); err != nil {
			return nil, err
		}
	}
	return f.Insert(before, in)
}

func constant(c *call, f engine.Function) (any, error) {
	var n, given starlark.Value
	if err := c.unpack(&n, &given); err != nil {
		return nil, err
	}
	t, err := toType(f.Module(), given)
	if err != nil {
		return nil, err
	}
	if text, ok := starlark.AsString(n); ok {
		return f.ParseConstant(t, text)
	} else if _, ok := n.(starlark.Int); !ok {
		return nil, wrongType(n, "int or string")
	}
	return toOperand(f, n, t)
}

func insertPhi(c *call, b engine.Block) (any, error) {
	var given starlark.Value
	var name string
	if err := c.unpack(&given, &name); err != nil {
		return nil, err
	}
	t, err := toType(b.Function().Module(), given)
	if err != nil {
		return nil, err
	}
	return b.InsertPhi(t, name)
}

func replaceUses(c *call, v engine.Value) (any, error) {
	var given starlark.Value
	var keep []engine.Value
	if err := c.unpack(&given, &keep); err != nil {
		return nil, err
	}
	w, err := toOperand(v.Function(), given, v.Type())
	if err != nil {
		return nil, err
	}
	return nil, v.ReplaceUses(w, keep...)
}

func setOperand(c *call, v engine.Value) (any, error) {
	var index int
	var given starlark.Value
	if err := c.unpack(&index, &given); err != nil {
		return nil, err
	}
	operands := v.Operands()
	if index < 0 || index >= len(operands) {
		return nil, fmt.Errorf("%s has no operand %d", v, index)
	}
	w, err := toOperand(v.Function(), given, operands[index].Type())
	if err != nil {
		return nil, err
	}
	return nil, v.SetOperand(index, w)
}

func setIncoming(c *call, v engine.Value) (any, error) {
	var from engine.Block
	var given starlark.Value
	if err := c.unpack(&from, &given); err != nil {
		return nil, err
	}
	w, err := toOperand(v.Function(), given, v.Type())
	if err != nil {
		return nil, err
	}
	return nil, v.SetIncoming(from, w)
}
