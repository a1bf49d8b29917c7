package bindings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// A setting is a named part of a T that scripts can both read and give.
type setting[T any] struct {
	name, doc string
	at        func(*T) any // a pointer to the part
}

// configure stores the given values in the settings of their names.
func configure[T any](h *Host, into *T, settings []setting[T], what string, values map[string]starlark.Value) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(settings, func(s setting[T]) bool { return s.name == name })
		if i < 0 {
			names := make([]string, len(settings))
			for k, s := range settings {
				names[k] = s.name
			}
			return checkChoice(what, name, names)
		}
		var err error
		if part, ok := settings[i].at(into).(targetPart); ok {
			err = part.set(h, values[name])
		} else {
			err = h.fromValue(values[name], settings[i].at(into))
		}
		if err != nil {
			return fmt.Errorf("for %s: %w", name, err)
		}
	}
	return nil
}

// settingsOf is the inverse of configure.
func settingsOf[T any](from *T, settings []setting[T]) map[string]any {
	values := map[string]any{}
	for _, s := range settings {
		values[s.name] = s.get(from)
	}
	return values
}

func (s setting[T]) get(from *T) any {
	if part, ok := s.at(from).(targetPart); ok {
		return part.get()
	}
	return s.at(from)
}

// A targetPart is spelled in scripts with tuples and dicts.
type targetPart interface {
	get() any
	set(h *Host, v starlark.Value) error
}

func targetSettings() []setting[engine.Target] {
	type T = engine.Target
	return []setting[T]{
		{"register_bits", "The width of a general register.", func(t *T) any { return &t.RegisterBits }},
		{"registers", "How many general registers the allocator may use.", func(t *T) any { return &t.Registers }},
		{"preserved", "How many of those survive a call.", func(t *T) any { return &t.Preserved }},
		{"costs", "A dict of what operations cost, in instructions: `add`, `shift`, `multiply`, `divide`, `zero_extend`, " +
			"`sign_extend`, `compare`, `select`, `min_max`, `bit_count` and `constant`.", func(t *T) any { return (*costsPart)(&t.Costs) }},
		{"add_immediates", "The constants that an add can hold, as a list of spans. A span is `(min, max)` or `(min, max, step)`.",
			func(t *T) any { return (*spansPart)(&t.AddImmediates) }},
		{"compare_immediates", "The spans that a compare-and-branch can hold.", func(t *T) any { return (*spansPart)(&t.CompareImmediates) }},
		{"move_immediates", "The spans that one instruction can put in a register.", func(t *T) any { return (*spansPart)(&t.MoveImmediates) }},
		{"add_scales", "The factors for which `a + factor*b` is one instruction.", func(t *T) any { return &t.AddScales }},
		{"add_scaled_offset", "Whether that instruction can add a constant too.", func(t *T) any { return &t.AddScaledOffset }},
		{"multiply_add", "Whether `a + b*c` is one instruction.", func(t *T) any { return &t.MultiplyAdd }},
		{"extends_index", "Whether an address can extend an index of half a register.", func(t *T) any { return &t.ExtendsIndex }},
		{"two_address", "Whether arithmetic overwrites an operand.", func(t *T) any { return &t.TwoAddress }},
		{"memory_operands", "Whether arithmetic can read an operand from memory.", func(t *T) any { return &t.MemoryOperands }},
		{"add_sets_flags", "Whether an add can test its result against zero.", func(t *T) any { return &t.AddSetsFlags }},
		{"fuses_compare", "Whether a compare and its branch execute as one operation.", func(t *T) any { return &t.FusesCompare }},
		{"renames_copies", "Whether a copy between registers executes nothing.", func(t *T) any { return &t.RenamesCopies }},
		{"modes", "The addressing modes, as a list of dicts. Each allows a base register, plus an index times one of `scales` " +
			"(or times the access size, if `size_scale`), plus one of the spans `offsets` (in units of the access size, if " +
			"`size_offset`). With `no_base` the base may be absent, and with `global` a global's address may be added.",
			func(t *T) any { return (*modesPart)(&t.Modes) }},
		{"post_index", "The spans that an access can add to its base afterwards.", func(t *T) any { return (*spansPart)(&t.PostIndex) }},
		{"pre_index", "The spans that an access can add to its base first.", func(t *T) any { return (*spansPart)(&t.PreIndex) }},
		{"plain_vectors", "Whether a vector access takes only a base register.", func(t *T) any { return &t.PlainVectors }},
	}
}

type costsPart engine.TargetCosts

func costSettings() []setting[costsPart] {
	type T = costsPart
	return []setting[T]{
		{name: "add", at: func(c *T) any { return &c.Add }},
		{name: "shift", at: func(c *T) any { return &c.Shift }},
		{name: "multiply", at: func(c *T) any { return &c.Multiply }},
		{name: "divide", at: func(c *T) any { return &c.Divide }},
		{name: "zero_extend", at: func(c *T) any { return &c.ZeroExtend }},
		{name: "sign_extend", at: func(c *T) any { return &c.SignExtend }},
		{name: "compare", at: func(c *T) any { return &c.Compare }},
		{name: "select", at: func(c *T) any { return &c.Select }},
		{name: "min_max", at: func(c *T) any { return &c.MinMax }},
		{name: "bit_count", at: func(c *T) any { return &c.BitCount }},
		{name: "constant", at: func(c *T) any { return &c.Constant }},
	}
}

func (c *costsPart) get() any { return settingsOf(c, costSettings()) }

func (c *costsPart) set(h *Host, v starlark.Value) error {
	var values map[string]starlark.Value
	if err := h.fromValue(v, &values); err != nil {
		return err
	}
	return configure(h, c, costSettings(), "cost", values)
}

type spansPart engine.Spans

func (s *spansPart) get() any {
	spans := make([]tuple, len(*s))
	for i, span := range *s {
		if spans[i] = (tuple{span.Min, span.Max}); span.Step > 1 {
			spans[i] = append(spans[i], span.Step)
		}
	}
	return spans
}

func (s *spansPart) set(h *Host, v starlark.Value) error {
	var spans [][]int64
	if err := h.fromValue(v, &spans); err != nil {
		return err
	}
	*s = nil
	for _, span := range spans {
		if len(span) != 2 && len(span) != 3 {
			return errors.New("a span is (min, max) or (min, max, step)")
		}
		span = append(span, 0)
		*s = append(*s, engine.Span{Min: span[0], Max: span[1], Step: span[2]})
	}
	return nil
}

type modesPart []engine.AddressMode

func modeSettings() []setting[engine.AddressMode] {
	type T = engine.AddressMode
	return []setting[T]{
		{name: "scales", at: func(m *T) any { return &m.Scales }},
		{name: "size_scale", at: func(m *T) any { return &m.SizeScale }},
		{name: "offsets", at: func(m *T) any { return (*spansPart)(&m.Offsets) }},
		{name: "size_offset", at: func(m *T) any { return &m.SizeOffset }},
		{name: "no_base", at: func(m *T) any { return &m.NoBase }},
		{name: "global", at: func(m *T) any { return &m.Global }},
	}
}

func (m *modesPart) get() any {
	modes := make([]any, len(*m))
	for i := range *m {
		modes[i] = settingsOf(&(*m)[i], modeSettings())
	}
	return modes
}

func (m *modesPart) set(h *Host, v starlark.Value) error {
	var modes []map[string]starlark.Value
	if err := h.fromValue(v, &modes); err != nil {
		return err
	}
	*m = make(modesPart, len(modes))
	for i, values := range modes {
		if err := configure(h, &(*m)[i], modeSettings(), "part of a mode", values); err != nil {
			return err
		}
	}
	return nil
}

func declareTargets(r *registry) {
	r.module("targets", "Processors, as the expander and strength reduction price them. Wherever a target is wanted, give a "+
		"`target`, a built-in name, a triple, or the path of a `.star` file that defines `target`. The default comes from the module's triple.")
	r.variable("targets.names", "The names of the built-in targets.", func() any { return engine.TargetNames() })
	r.function("targets.get(name)", "The target for a name, a triple or a file.", func(c *call) (any, error) {
		var name starlark.Value
		if err := c.unpack(&name); err != nil {
			return nil, err
		}
		return c.target(name)
	})
	r.function(`targets.define(name, changes, like = "generic")`, "A new target. It is the target `like` with `changes`, a dict "+
		"whose keys are attributes of `target`. `costs` need name only those that differ.", defineTarget)

	record[*engine.Target](r, "target", "A processor: its costs, registers, immediates and addressing modes.")
	field(r, "name", "Its name.", func(t *engine.Target) string { return t.Name })
	for _, s := range targetSettings() {
		field(r, s.name, s.doc, s.get)
	}
	method(r, "folds(size, scale = 0, offset = 0)", "Whether an access of `size` bytes can form `base + scale*index + offset` by itself.",
		func(c *call, t *engine.Target) (any, error) {
			var access engine.AccessShape
			address := engine.AddressShape{Base: true}
			if err := c.unpack(&access.Size, &address.Scale, &address.Offset); err != nil {
				return nil, err
			}
			return t.Folds(address, access), nil
		})
}

func defineTarget(c *call) (any, error) {
	var name string
	var changes map[string]starlark.Value
	var like starlark.Value = starlark.String("generic")
	if err := c.unpack(&name, &changes, &like); err != nil {
		return nil, err
	}
	model, err := c.target(like)
	if err != nil {
		return nil, err
	}
	t := *model // each setting replaces a slice whole, so none is changed in place
	t.Name = name
	if err := configure(c.Host, &t, targetSettings(), "attribute of a target", changes); err != nil {
		return nil, err
	}
	return &t, t.Validate()
}

// target returns the target that a script's argument names. An absent argument gives nil.
func (c *call) target(v starlark.Value) (*engine.Target, error) {
	if t, ok := as[*engine.Target](v); ok || v == nil {
		return t, nil
	}
	name, ok := starlark.AsString(v)
	if !ok {
		return nil, wrongType(v, "a target or its name")
	}
	if !strings.HasSuffix(name, ".star") {
		return engine.TargetNamed(name)
	}
	globals, err := c.loadFile(name)
	if err != nil {
		return nil, err
	}
	if t, ok := as[*engine.Target](globals["target"]); ok {
		return t, nil
	}
	return nil, fmt.Errorf("%s must define target = targets.define(...)", name)
}
