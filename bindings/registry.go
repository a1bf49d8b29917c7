package bindings

import (
	"fmt"
	"reflect"
	"strings"

	"go.starlark.net/starlark"
)

// A registry holds one host's declarations.
type registry struct {
	host    *Host
	globals *scope
	scopes  []*scope // modules and types, in the order of declaration
	modules map[string]*scope
	types   map[reflect.Type]*scope
}

// A scope is a documented set of members: a module, a type, or the global names.
type scope struct {
	host      *Host
	name, doc string
	members   []*member
	index     map[string]*member // built by the first lookup, to keep start-up short
	goType    reflect.Type       // nil unless the scope is a type
	isRecord  bool
	operators
}

// operators are the optional parts of a type's behaviour.
type operators struct {
	binary func(op binaryOp) (any, error) // returns nil to decline
	negate func(self any) (any, error)
	invert func(self any) (any, error)
	order  func(a, b any) int // for <, and for == too
	equal  func(a, b any) (bool, error)
	hash   func(self any) (uint32, error)
}

// A member is an attribute, if get is set, or else a function or method.
type member struct {
	owner     *scope
	name      string
	signature string // "name" or "name(a, b = 1)"
	doc       string
	get       func(self any) (any, error)
	run       func(c *call, self any) (any, error)
	params    []param // parsed from signature by the first call
}

func emptyRegistry(h *Host) *registry {
	return &registry{host: h, globals: &scope{host: h}, modules: map[string]*scope{}, types: map[reflect.Type]*scope{}}
}

func (s *scope) add(signature, doc string) *member {
	name, _, _ := strings.Cut(signature, "(")
	m := &member{owner: s, name: name, signature: signature, doc: doc}
	s.members = append(s.members, m)
	return m
}

func (s *scope) lookup(name string) *member {
	if s.index == nil {
		s.index = make(map[string]*member, len(s.members))
		for _, m := range s.members {
			s.index[m.name] = m
		}
	}
	return s.index[name]
}

func (s *scope) names() []string {
	names := make([]string, len(s.members))
	for i, m := range s.members {
		names[i] = m.name
	}
	return names
}

// qualify puts the name of the member's module or type before text.
func (m *member) qualify(text string) string {
	if m.owner.name == "" {
		return text
	}
	return m.owner.name + "." + text
}

// module declares a predeclared module.
func (r *registry) module(name, doc string) {
	s := r.moduleScope(name)
	s.doc = doc
	r.scopes = append(r.scopes, s)
}

func (r *registry) moduleScope(name string) *scope {
	if r.modules[name] == nil {
		r.modules[name] = &scope{host: r.host, name: name}
	}
	return r.modules[name]
}

// member adds "name..." to the globals, or "module.name..." to that module.
func (r *registry) member(signature, doc string) *member {
	if i := strings.IndexAny(signature, ".("); i >= 0 && signature[i] == '.' {
		return r.moduleScope(signature[:i]).add(signature[i+1:], doc)
	}
	return r.globals.add(signature, doc)
}

// function declares a builtin. The signature, such as `ir.read(path, promote = False)`, is both
// its documentation and the source of the parameter names that [call.unpack] accepts.
func (r *registry) function(signature, doc string, run func(c *call) (any, error)) {
	r.member(signature, doc).run = func(c *call, _ any) (any, error) { return run(c) }
}

// variable declares a global name or a member of a module.
func (r *registry) variable(name, doc string, get func() any) {
	r.member(name, doc).get = func(any) (any, error) { return get(), nil }
}

func typeScope[T any](r *registry) *scope {
	t := reflect.TypeFor[T]()
	if r.types[t] == nil {
		r.types[t] = &scope{host: r.host, goType: t}
	}
	return r.types[t]
}

// handle declares that Go values of type T appear in scripts as an opaque type, which prints, and
// encodes as JSON, by its String method. If T has `IsZero() bool`, a zero T is None. If T has
// `Err() error`, that is checked before every use.
func handle[T any](r *registry, name, doc string) *scope {
	s := typeScope[T](r)
	s.name, s.doc = name, doc
	r.scopes = append(r.scopes, s)
	return s
}

// record is like handle, for plain data: it encodes as a JSON object of its attributes, and
// prints them too unless T has a String method.
func record[T any](r *registry, name, doc string) {
	handle[T](r, name, doc).isRecord = true
}

// field declares an attribute of T that cannot fail.
func field[T, R any](r *registry, name, doc string, get func(T) R) {
	typeScope[T](r).add(name, doc).get = func(self any) (any, error) { return get(self.(T)), nil }
}

// query declares an attribute of T that can fail.
func query[T, R any](r *registry, name, doc string, get func(T) (R, error)) {
	typeScope[T](r).add(name, doc).get = func(self any) (any, error) { return get(self.(T)) }
}

// method declares a method of T, with a signature as for [registry.function].
func method[T any](r *registry, signature, doc string, run func(c *call, self T) (any, error)) {
	typeScope[T](r).add(signature, doc).run = func(c *call, self any) (any, error) { return run(c, self.(T)) }
}

// method0 declares a method of T without parameters.
func method0[T, R any](r *registry, signature, doc string, run func(T) (R, error)) {
	method(r, signature, doc, func(c *call, self T) (any, error) {
		if err := c.unpack(); err != nil {
			return nil, err
		}
		return run(self)
	})
}

// method1 declares a method of T with one parameter.
func method1[T, A, R any](r *registry, signature, doc string, run func(T, A) (R, error)) {
	method(r, signature, doc, func(c *call, self T) (any, error) {
		var arg A
		if err := c.unpack(&arg); err != nil {
			return nil, err
		}
		return run(self, arg)
	})
}

// function1 declares a builtin with one parameter.
func function1[A, R any](r *registry, signature, doc string, run func(A) (R, error)) {
	r.function(signature, doc, func(c *call) (any, error) {
		var arg A
		if err := c.unpack(&arg); err != nil {
			return nil, err
		}
		return run(arg)
	})
}

// predeclared returns the names that every file starts with.
func (r *registry) predeclared() (starlark.StringDict, error) {
	names := starlark.StringDict{}
	for name, s := range r.modules {
		names[name] = object{scope: s}
	}
	for _, m := range r.globals.members {
		v, err := m.value(nil)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.name, err)
		}
		names[m.name] = v
	}
	return names, nil
}
