package bindings

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// fields becomes a struct in a script.
type fields map[string]any

// tuple becomes a tuple in a script, where other slices become lists.
type tuple []any

// orNone turns an empty string, or another zero value, into None.
func orNone[T comparable](x T) any {
	var zero T
	if x == zero {
		return nil
	}
	return x
}

// toValue converts a Go value for a script. It knows Starlark's own values, declared types,
// booleans, numbers, strings, *big.Int, [fields], [tuple], and slices of, pointers to and
// string-keyed maps of those. Nil is None, except that a nil slice is an empty list.
func (h *Host) toValue(x any) (starlark.Value, error) {
	switch x := x.(type) {
	case nil:
		return starlark.None, nil
	case string:
		return starlark.String(x), nil
	case int:
		return starlark.MakeInt(x), nil
	case *big.Int:
		if x == nil {
			return starlark.None, nil
		}
		return starlark.MakeBigInt(x), nil
	case tuple:
		return h.toValues(x)
	case fields:
		members, err := h.toStringDict(reflect.ValueOf(x))
		return starlarkstruct.FromStringDict(starlarkstruct.Default, members), err
	case starlark.Value:
		return x, nil
	case interface{ IsZero() bool }:
		if x.IsZero() {
			return starlark.None, nil
		}
	}
	v := reflect.ValueOf(x)
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return starlark.None, nil
	}
	if s := h.registry.types[v.Type()]; s != nil {
		return object{s, x}, nil
	}
	return h.toValueByKind(v)
}

func (h *Host) toValueByKind(v reflect.Value) (starlark.Value, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return starlark.Bool(v.Bool()), nil
	case kind == reflect.String:
		return starlark.String(v.String()), nil
	case v.CanInt():
		return starlark.MakeInt64(v.Int()), nil
	case v.CanUint():
		return starlark.MakeUint64(v.Uint()), nil
	case v.CanFloat():
		return starlark.Float(v.Float()), nil
	case kind == reflect.Pointer:
		return h.toValue(v.Elem().Interface())
	case kind == reflect.Slice, kind == reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = v.Index(i).Interface()
		}
		values, err := h.toValues(items)
		return starlark.NewList(values), err
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return h.toDict(v)
	}
	return nil, fmt.Errorf("a Go %s has no form in scripts", v.Type())
}

func (h *Host) toValues(items []any) (values starlark.Tuple, err error) {
	values = make(starlark.Tuple, len(items))
	for i, item := range items {
		if values[i], err = h.toValue(item); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (h *Host) toStringDict(v reflect.Value) (members starlark.StringDict, err error) {
	members = make(starlark.StringDict, v.Len())
	for key, item := range v.Seq2() {
		if members[key.String()], err = h.toValue(item.Interface()); err != nil {
			return nil, err
		}
	}
	return members, nil
}

// toDict converts a map, with its keys in sorted order.
func (h *Host) toDict(v reflect.Value) (starlark.Value, error) {
	members, err := h.toStringDict(v)
	if err != nil {
		return nil, err
	}
	dict := starlark.NewDict(len(members))
	for _, key := range members.Keys() {
		if err := dict.SetKey(starlark.String(key), members[key]); err != nil {
			return nil, err
		}
	}
	return dict, nil
}

// fromValue stores a script's value through the pointer target. It knows what [Host.toValue]
// does, Starlark's interfaces such as Callable, and implementations of Unpacker. A slice takes
// any iterable, and a pointer to an undeclared type takes None as nil.
func (h *Host) fromValue(v starlark.Value, target any) error {
	switch target := target.(type) {
	case starlark.Unpacker:
		return target.Unpack(v)
	case *starlark.Value, *starlark.Callable, *starlark.Iterable, **starlark.Dict, **starlark.List:
		return starlark.UnpackArg(v, target)
	case **big.Int:
		n, ok := v.(starlark.Int)
		if !ok {
			return wrongType(v, "int")
		}
		*target = n.BigInt()
		return nil
	}
	into := reflect.ValueOf(target).Elem()
	s := h.registry.types[into.Type()]
	if s == nil {
		return h.fromValueByKind(v, into)
	}
	o, ok := v.(object)
	if !ok || o.scope != s {
		return wrongType(v, s.name)
	}
	into.Set(reflect.ValueOf(o.self))
	return staleness(o.self)
}

func (h *Host) fromValueByKind(v starlark.Value, into reflect.Value) error {
	switch kind := into.Kind(); {
	case kind == reflect.Bool:
		return setAs[bool](v, into)
	case kind == reflect.String:
		return setAs[string](v, into)
	case into.CanInt(), into.CanUint():
		return starlark.AsInt(v, into.Addr().Interface())
	case into.CanFloat():
		f, ok := starlark.AsFloat(v)
		if !ok {
			return wrongType(v, "float or int")
		}
		into.SetFloat(f)
		return nil
	case kind == reflect.Pointer && v == starlark.None:
		into.SetZero()
		return nil
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return h.fromValue(v, into.Interface())
	case kind == reflect.Slice:
		return h.fromIterable(v, into)
	case kind == reflect.Map:
		return h.fromDict(v, into)
	}
	return fmt.Errorf("internal error: cannot unpack into a Go %s", into.Type())
}

// setAs unpacks a T into a variable whose underlying type is T.
func setAs[T any](v starlark.Value, into reflect.Value) error {
	var x T
	if err := starlark.UnpackArg(v, &x); err != nil {
		return err
	}
	into.Set(reflect.ValueOf(x).Convert(into.Type()))
	return nil
}

func (h *Host) fromIterable(v starlark.Value, into reflect.Value) error {
	iterable, ok := v.(starlark.Iterable)
	if !ok {
		return wrongType(v, "list")
	}
	if starlark.Len(v) > maxListArgument {
		return fmt.Errorf("more than the limit of %d elements", maxListArgument)
	}
	into.Set(reflect.MakeSlice(into.Type(), 0, max(starlark.Len(v), 0)))
	for item := range starlark.Elements(iterable) {
		element := reflect.New(into.Type().Elem())
		if err := h.fromValue(item, element.Interface()); err != nil {
			return fmt.Errorf("element %d: %w", into.Len(), err)
		}
		into.Set(reflect.Append(into, element.Elem()))
	}
	return nil
}

func (h *Host) fromDict(v starlark.Value, into reflect.Value) error {
	dict, ok := v.(*starlark.Dict)
	if !ok {
		return wrongType(v, "dict")
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), dict.Len()))
	for k, item := range dict.Entries() {
		key, element := reflect.New(into.Type().Key()), reflect.New(into.Type().Elem())
		if err := h.fromValue(k, key.Interface()); err != nil {
			return fmt.Errorf("key %s: %w", k, err)
		}
		if err := h.fromValue(item, element.Interface()); err != nil {
			return fmt.Errorf("at key %s: %w", k, err)
		}
		into.SetMapIndex(key.Elem(), element.Elem())
	}
	return nil
}

// as returns the Go value behind v, if it is a T. It serves parameters that take several types.
func as[T any](v starlark.Value) (T, bool) {
	o, _ := v.(object)
	self, ok := o.self.(T)
	return self, ok
}

func wrongType(v starlark.Value, want string) error {
	return fmt.Errorf("got %s, want %s", v.Type(), want)
}

// checkChoice returns an error that lists the choices, unless name is one of them.
func checkChoice(what, name string, choices []string) error {
	if slices.Contains(choices, name) {
		return nil
	}
	return fmt.Errorf("unknown %s %q%s; choose from %s", what, name, suggest(name, choices), strings.Join(choices, ", "))
}
