package bindings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"reflect"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"scevscript/engine"
)

// An object is a Go value of a declared type, or with a nil self, a module.
type object struct {
	scope *scope
	self  any
}

var (
	_ starlark.HasAttrs   = object{}
	_ starlark.Comparable = object{}
	_ starlark.HasBinary  = object{}
	_ starlark.HasUnary   = object{}
	_ json.Marshaler      = object{}
)

// A binaryOp is one use of an arithmetic operator, with its operands in source order.
type binaryOp struct {
	token       syntax.Token
	left, right starlark.Value
}

func (o object) Type() string {
	if o.self == nil {
		return "library"
	}
	return o.scope.name
}

// Freeze does nothing: a host runs on one goroutine, and its values are never shared.
func (o object) Freeze() {}

func (o object) Truth() starlark.Bool { return true }

func (o object) AttrNames() []string { return o.scope.names() }

func (o object) Attr(name string) (starlark.Value, error) {
	m := o.scope.lookup(name)
	if m == nil {
		return nil, starlark.NoSuchAttrError(fmt.Sprintf("%s has no .%s", o.scope.name, name))
	}
	return m.value(o.self)
}

// value is the attribute's value for self, or the function bound to it.
func (m *member) value(self any) (_ starlark.Value, err error) {
	if m.get == nil {
		return builtin{m, self}, nil
	}
	defer recoverAsError(&err)
	if err := staleness(self); err != nil {
		return nil, err
	}
	result, err := m.get(self)
	if err != nil {
		return nil, err
	}
	return m.owner.host.toValue(result)
}

func staleness(self any) error {
	if h, ok := self.(interface{ Err() error }); ok {
		return h.Err()
	}
	return nil
}

// recoverAsError is deferred wherever Starlark calls Go, since the interpreter lets panics through.
func recoverAsError(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("internal error: %v", p)
	}
}

func (o object) String() string {
	if s, ok := o.self.(fmt.Stringer); ok {
		return s.String()
	}
	if !o.scope.isRecord {
		return "<" + o.scope.name + ">"
	}
	items, err := o.items()
	if err != nil {
		return "<" + o.scope.name + ": " + err.Error() + ">"
	}
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = display(item[0]) + " = " + item[1].String()
	}
	return o.scope.name + "(" + strings.Join(parts, ", ") + ")"
}

// items lists the name and value of each attribute.
func (o object) items() ([]starlark.Tuple, error) {
	var items []starlark.Tuple
	for _, m := range o.scope.members {
		if m.get == nil {
			continue
		}
		v, err := m.value(o.self)
		if err != nil {
			return nil, err
		}
		items = append(items, starlark.Tuple{starlark.String(m.name), v})
	}
	return items, nil
}

// MarshalJSON keeps json.encode from walking the attributes of handles, which form cycles.
func (o object) MarshalJSON() ([]byte, error) {
	if err := staleness(o.self); err != nil {
		return nil, err
	}
	if !o.scope.isRecord {
		return appendJSONString(nil, o.String()), nil
	}
	items, err := o.items()
	if err != nil {
		return nil, err
	}
	text, err := appendJSONObject(nil, items)
	if err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, text)
	return compact.Bytes(), err
}

func (o object) Hash() (uint32, error) {
	if o.scope.hash != nil {
		return o.scope.hash(o.self)
	}
	if !o.comparable() {
		return 0, fmt.Errorf("unhashable type: %s", o.Type())
	}
	return uint32(maphash.Comparable(o.scope.host.seed, o.self)), nil
}

func (o object) comparable() bool {
	switch o.self.(type) {
	case engine.Value, engine.Loop, engine.Block, engine.Function: // the usual keys, spared the reflection
		return true
	}
	return o.self == nil || !o.scope.isRecord && reflect.ValueOf(o.self).Comparable()
}

func (o object) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	if other, ok := y.(object); ok && o.scope == other.scope && o.scope.order != nil {
		return starlark.Compare(op, starlark.MakeInt(o.scope.order(o.self, other.self)), starlark.MakeInt(0))
	}
	if op != syntax.EQL && op != syntax.NEQ {
		return false, fmt.Errorf("%s %s %s is not defined; see help(%q)", o.Type(), op, y.Type(), o.scope.name)
	}
	other, ok := y.(object) // an embedder's type may have the same name
	same, err := ok && o.scope == other.scope, error(nil)
	switch {
	case !same:
	case o.scope.equal != nil:
		same, err = o.scope.equal(o.self, other.self)
	case o.comparable():
		same = o.self == other.self
	default:
		same = reflect.DeepEqual(o.self, other.self)
	}
	return same == (op == syntax.EQL), err
}

func (o object) Binary(op syntax.Token, y starlark.Value, side starlark.Side) (_ starlark.Value, err error) {
	if o.scope.binary == nil {
		return nil, nil
	}
	defer recoverAsError(&err)
	use := binaryOp{op, o, y}
	if side == starlark.Right {
		use.left, use.right = y, o
	}
	result, err := o.scope.binary(use)
	if result == nil || err != nil {
		return nil, err
	}
	return o.scope.host.toValue(result)
}

func (o object) Unary(op syntax.Token) (_ starlark.Value, err error) {
	apply := map[syntax.Token]func(any) (any, error){syntax.MINUS: o.scope.negate, syntax.TILDE: o.scope.invert}[op]
	if apply == nil {
		return nil, nil
	}
	defer recoverAsError(&err)
	result, err := apply(o.self)
	if err != nil {
		return nil, err
	}
	return o.scope.host.toValue(result)
}

// display is the text that print shows for v.
func display(v starlark.Value) string {
	if s, ok := v.(starlark.String); ok {
		return string(s)
	}
	return v.String()
}
