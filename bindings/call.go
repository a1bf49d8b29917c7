package bindings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// A builtin is a declared function, or a method bound to its receiver.
type builtin struct {
	*member
	self any
}

var _ starlark.Callable = builtin{}

func (b builtin) Name() string          { return b.qualify(b.name) }
func (b builtin) String() string        { return "<built-in function " + b.Name() + ">" }
func (b builtin) Type() string          { return "builtin_function_or_method" }
func (b builtin) Freeze()               {}
func (b builtin) Truth() starlark.Bool  { return true }
func (b builtin) Hash() (uint32, error) { return starlark.String(b.name).Hash() }

func (b builtin) CallInternal(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (_ starlark.Value, err error) {
	defer recoverAsError(&err)
	if err := staleness(b.self); err != nil {
		return nil, err
	}
	h := b.owner.host
	result, err := b.run(&call{Host: h, member: b.member, args: args, kwargs: kwargs}, b.self)
	if err != nil {
		return nil, withSuggestion(err)
	}
	return h.toValue(result)
}

// A call is one invocation of a builtin.
type call struct {
	*Host
	member *member
	args   starlark.Tuple
	kwargs []starlark.Tuple
}

// A param is one parameter of a signature.
type param struct {
	name     string
	optional bool
	rest     bool // *name: takes the remaining positional arguments
}

// parameters reads the member's signature. Commas inside a default's brackets or quotes do not
// separate parameters.
func (m *member) parameters() []param {
	if m.params != nil {
		return m.params
	}
	m.params = []param{}
	depth, start, quoted := 0, len(m.name)+1, false
	for i := start; i < len(m.signature); i++ {
		switch c := m.signature[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		case depth == 0 && (c == ',' || c == ')') && i > start:
			name, _, optional := strings.Cut(m.signature[start:i], "=")
			name, rest := strings.CutPrefix(strings.TrimSpace(name), "*")
			m.params = append(m.params, param{name, optional || rest, rest})
			start = i + 1
		}
	}
	return m.params
}

// unpack stores the arguments through targets, one pointer for each parameter of the signature
// (see [Host.fromValue] for their types). An optional argument that is absent or None leaves its
// target alone, so set defaults first. A *name parameter takes a pointer to a slice.
func (c *call) unpack(targets ...any) error {
	params := c.member.parameters()
	if len(targets) != len(params) {
		return fmt.Errorf("internal error: %s unpacks %d arguments", c.member.signature, len(targets))
	}
	values, err := c.match(params)
	if err != nil {
		return fmt.Errorf("%w; the call is %s", err, c.member.qualify(c.member.signature))
	}
	for i, p := range params {
		if p.optional && (values[i] == nil || values[i] == starlark.None) {
			continue
		}
		if err := c.fromValue(values[i], targets[i]); err != nil {
			return fmt.Errorf("for parameter %s: %w", p.name, err)
		}
	}
	return nil
}

// match pairs the arguments with params, leaving nil for an absent optional one.
func (c *call) match(params []param) ([]starlark.Value, error) {
	values := make([]starlark.Value, len(params))
	for i, arg := range c.args {
		if i == len(params) {
			return nil, fmt.Errorf("got %s, want at most %d", plural(len(c.args), "argument"), len(params))
		}
		if params[i].rest {
			values[i] = c.args[i:]
			break
		}
		values[i] = arg
	}
	for _, pair := range c.kwargs {
		name := display(pair[0])
		i := slices.IndexFunc(params, func(p param) bool { return p.name == name && !p.rest })
		if i < 0 {
			return nil, errors.New("unexpected keyword argument " + name + suggest(name, paramNames(params)))
		}
		if values[i] != nil {
			return nil, fmt.Errorf("got two values for %s", name)
		}
		values[i] = pair[1]
	}
	for i, p := range params {
		if values[i] == nil && !p.optional {
			return nil, fmt.Errorf("missing argument for %s", p.name)
		}
	}
	return values, nil
}

func paramNames(params []param) []string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	return names
}

// callback calls a script's function with Go values, and stores its result through the pointer
// result unless that is nil. A result of the wrong type is an error naming the function's line.
func (h *Host) callback(fn starlark.Callable, result any, args ...any) error {
	values, err := h.toValues(args)
	if err != nil {
		return err
	}
	returned, err := starlark.Call(h.thread, fn, values, nil)
	if err != nil || result == nil {
		return err
	}
	if err := h.fromValue(returned, result); err != nil {
		return fmt.Errorf("%s returned the wrong thing: %w", describeCallable(fn), err)
	}
	return nil
}

// describeCallable names a function and, if a script defined it, says where.
func describeCallable(fn starlark.Callable) string {
	if f, ok := fn.(*starlark.Function); ok {
		return f.Position().String() + ": " + f.Name()
	}
	return fn.Name()
}
