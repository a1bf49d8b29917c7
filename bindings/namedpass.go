package bindings

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// passFolder holds the library's passes, each in a file of its name.
const passFolder = "passes"

const hoistOption = "hoist"

func declareNamedPasses(r *registry) {
	r.variable("passes.known", "The passes that a pipeline can name: a dict from each name to what it does.", func() any { return r.host.knownPasses() })
	function1(r, "passes.takes_policy(text)", "Whether any pass of a pipeline would be given the `hoist` of `passes.parse`.",
		func(text string) (bool, error) { return r.host.takesPolicy(text) })
	r.function("passes.remark(subject, code, message, changed = False)", "From inside a pass, says what it does to a loop or a function, "+
		"or why it does nothing. Call it while the loop still exists.", leaveRemark)
	for _, info := range engine.BuiltinPasses() {
		if options := engine.PassOptions(info.Name); len(options) > 0 {
			declareConfigurable(r, info, options)
		}
	}
}

// declareConfigurable gives a built-in pass with plain options its builtin.
func declareConfigurable(r *registry, info engine.PassInfo, options []engine.PassOption) {
	var parameters, docs []string
	for _, option := range options {
		otherwise := fmt.Sprint(option.Default)
		if on, isSwitch := option.Default.(bool); isSwitch {
			otherwise = starlark.Bool(on).String()
		}
		parameters = append(parameters, option.Name+" = "+otherwise)
		docs = append(docs, fmt.Sprintf(" `%s`: %s.", option.Name, option.Doc))
	}
	signature := "passes." + identifier(info.Name) + "(" + strings.Join(parameters, ", ") + ")"
	r.function(signature, "The pass to "+info.Summary+"."+strings.Join(docs, ""), func(c *call) (any, error) {
		values, targets, given := make([]starlark.Value, len(options)), make([]any, len(options)), map[string]any{}
		for i := range targets {
			targets[i] = &values[i]
		}
		if err := c.unpack(targets...); err != nil {
			return nil, err
		}
		for i, v := range values {
			if v != nil {
				given[options[i].Name] = plainValue(v)
			}
		}
		return engine.PassWith(info.Name, given)
	})
}

func leaveRemark(c *call) (any, error) {
	var subject starlark.Value
	var code, message string
	var changed bool
	if err := c.unpack(&subject, &code, &message, &changed); err != nil {
		return nil, err
	}
	if l, ok := as[engine.Loop](subject); ok {
		return nil, l.Remark(changed, code, message)
	} else if f, ok := as[engine.Function](subject); ok {
		return nil, f.Remark(changed, code, message)
	}
	return nil, fmt.Errorf("for parameter subject: %w", wrongType(subject, "a loop or a function"))
}

// knownPasses lists the engine's passes, then the library's, then the host's own.
func (h *Host) knownPasses() *starlark.Dict {
	known := starlark.NewDict(0)
	add := func(name, summary string) { _ = known.SetKey(starlark.String(name), starlark.String(summary)) } // it takes any string
	for _, info := range engine.BuiltinPasses() {
		add(info.Name, info.Summary)
	}
	for _, name := range h.libraryNames(passFolder) {
		summary := h.librarySummary(passFolder + "/" + name + ".star")
		add(name, strings.TrimSuffix(strings.ToLower(summary[:min(1, len(summary))])+summary[min(1, len(summary)):], "."))
	}
	for _, name := range slices.Sorted(maps.Keys(h.options.Passes)) {
		add(name, "a pass of the host program")
	}
	return known
}

func (h *Host) takesPolicy(text string) (taken bool, err error) {
	_, err = pipelineParser{call: &call{Host: h}, takesHoist: &taken}.list(text, 0)
	return taken, err
}

// named finds a pass among the host's own, then the engine's, then the library's.
func (p pipelineParser) named(text, name string, options []starlark.Tuple) (engine.Pass, error) {
	if pass, ok := p.options.Passes[name]; ok {
		return pass, noOptions(name, options)
	}
	if pass, err := engine.PassNamed(name); err == nil {
		return p.builtin(pass, options)
	}
	if slices.Contains(p.libraryNames(passFolder), name) {
		return p.file(name, bundledPrefix+passFolder+"/"+name+".star", options)
	}
	var known []string
	for _, key := range p.knownPasses().Keys() {
		known = append(known, display(key))
	}
	return engine.Pass{}, fmt.Errorf("%w; for a pass of LLVM's, write opt(%s)", checkChoice("pass", name, known), text)
}

func noOptions(name string, options []starlark.Tuple) error {
	if len(options) > 0 {
		return fmt.Errorf("%s has no options", name)
	}
	return nil
}

func (p pipelineParser) builtin(pass engine.Pass, options []starlark.Tuple) (engine.Pass, error) {
	configure := p.registry.modules["passes"].lookup(identifier(pass.Name()))
	if configure == nil {
		return pass, noOptions(pass.Name(), options)
	}
	configured, err := builtin{member: configure}.CallInternal(p.thread, nil, p.withHoist(options, paramNames(configure.parameters())))
	if err != nil {
		return pass, fmt.Errorf("%s: %w", pass.Name(), err)
	}
	pass, _ = as[engine.Pass](configured)
	return pass, nil
}

// withHoist adds the pipeline's policy to the options of a pass that takes one and names none.
func (p pipelineParser) withHoist(options []starlark.Tuple, parameters []string) []starlark.Tuple {
	if !slices.Contains(parameters, hoistOption) || slices.ContainsFunc(options, func(pair starlark.Tuple) bool { return display(pair[0]) == hoistOption }) {
		return options
	}
	if p.takesHoist != nil {
		*p.takesHoist = true
	}
	if p.hoist == nil {
		return options
	}
	return append(options, starlark.Tuple{starlark.String(hoistOption), p.hoist})
}

// file makes a pass of a script. Its options are the further parameters of its transform or run.
func (p pipelineParser) file(name, path string, options []starlark.Tuple) (engine.Pass, error) {
	globals, err := p.loadFile(path)
	if err != nil {
		return engine.Pass{}, err
	}
	fn, perFunction := globals["transform"].(starlark.Callable)
	if !perFunction {
		if fn, _ = globals["run"].(starlark.Callable); fn == nil {
			return engine.Pass{}, fmt.Errorf("%s defines neither transform(f) nor run(m)", name)
		}
	}
	if options, err = p.scriptOptions(fn, options); err != nil {
		return engine.Pass{}, fmt.Errorf("%s: %w", name, err)
	}
	h := p.Host
	invoke := func(subject any) error {
		return h.onThread(name, func() error {
			argument, err := h.toValue(subject)
			if err == nil {
				_, err = starlark.Call(h.thread, fn, starlark.Tuple{argument}, options)
			}
			return err
		})
	}
	if perFunction {
		return engine.FunctionPass(name, func(f engine.Function) error { return invoke(f) }), nil
	}
	return engine.ModulePass(name, func(m *engine.Module) error { return invoke(m) }), nil
}

// scriptOptions checks options against the parameters of fn, and against the types of their defaults.
func (p pipelineParser) scriptOptions(fn starlark.Callable, options []starlark.Tuple) ([]starlark.Tuple, error) {
	defined, ok := fn.(*starlark.Function)
	if !ok || defined.HasKwargs() {
		return options, nil
	}
	var names []string
	for i := 1; i < defined.NumParams(); i++ {
		name, _ := defined.Param(i)
		names = append(names, name)
	}
	for _, pair := range options {
		name, value := display(pair[0]), pair[1]
		if len(names) == 0 {
			return nil, noOptions(fn.Name(), options)
		} else if err := checkChoice("option", name, names); err != nil {
			return nil, err
		}
		otherwise := defined.ParamDefault(1 + slices.Index(names, name))
		if otherwise != nil && otherwise != starlark.None && otherwise.Type() != value.Type() {
			return nil, fmt.Errorf("for option %s: %w", name, wrongType(value, otherwise.Type()))
		}
	}
	return p.withHoist(options, names), nil
}

// onThread does work as part of the current run, or else as a run of its own.
func (h *Host) onThread(script string, work func() error) error {
	if h.thread != nil {
		return work()
	}
	return h.during(context.Background(), script, work)
}

// Pipeline parses a pipeline, such as "loop-rotate,loop-unroll<count=4>,mine.star", for [engine.Module.Run]. That is how a
// Go program gets at the passes that are scripts. They run on h, so they belong to its goroutine.
func (h *Host) Pipeline(text string) (pipeline []engine.Pass, err error) {
	err = h.onThread(text, func() (err error) {
		pipeline, err = pipelineParser{call: &call{Host: h}}.list(text, 0)
		return err
	})
	return pipeline, err
}
