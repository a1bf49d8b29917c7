package engine

import (
	"slices"
	"strings"

	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/passes"
)

// A Pass is one step of a pipeline, for [Module.Run]. It can be run any number of times, on any
// modules.
type Pass struct {
	name string
	run  func(r *runner) error
}

// Name returns the name under which the pass appears in remarks and errors.
func (p Pass) Name() string { return p.name }

// String returns the pass's name.
func (p Pass) String() string { return p.name }

// IsZero reports whether p is no pass.
func (p Pass) IsZero() bool { return p.run == nil }

// A PassInfo describes a built-in pass.
type PassInfo struct {
	Name, Summary string
}

const verifyPass = "verify"

// BuiltinPasses lists the passes that [PassNamed] knows.
func BuiltinPasses() []PassInfo {
	infos := mapped(passes.Table(), func(e passes.Entry) PassInfo { return PassInfo{e.New(&passes.Options{}).Name, e.Summary} })
	return append(infos, PassInfo{verifyPass, "check that the IR is valid, and change nothing"})
}

// PassNamed returns a built-in pass with its default options.
func PassNamed(name string) (Pass, error) { return PassWith(name, nil) }

// A PassOption is a setting for [PassWith].
type PassOption struct {
	Name    string
	Default any // a bool or an int
	Doc     string
}

// PassOptions lists the settings of a built-in pass. A pass that takes hooks, such as [IndVars], has a struct instead.
func PassOptions(name string) []PassOption {
	_, options := builtinPass(name, nil)
	return mapped(options.Declared, func(o passes.Option) PassOption { return PassOption(o) })
}

// PassWith returns a built-in pass with some of its [PassOptions] set.
func PassWith(name string, settings map[string]any) (Pass, error) {
	p, options := builtinPass(name, settings)
	switch err := options.Err(); {
	case p.Run == nil && name != verifyPass:
		known := mapped(BuiltinPasses(), func(info PassInfo) string { return info.Name })
		return Pass{}, &NotFoundError{In: "the engine", Kind: "pass", Name: name, Known: known}
	case err != nil:
		return Pass{}, err
	case name == verifyPass:
		return Pass{name, func(r *runner) error { return r.step(name, r.verify) }}, nil
	}
	return newPass(p), nil
}

func builtinPass(name string, settings map[string]any) (pass.Pass, *passes.Options) {
	for _, entry := range passes.Table() {
		options := &passes.Options{Given: settings}
		if p := entry.New(options); p.Name == name {
			return p, options
		}
	}
	return pass.Pass{}, &passes.Options{Given: settings}
}

// newPass wraps a built-in pass.
func newPass(p pass.Pass) Pass { return newPassFor(func(*function) pass.Pass { return p }) }

// newPassFor wraps a built-in pass whose hooks need the function at hand, to make handles. It is
// first built for nil, only to learn its name and kind.
func newPassFor(build func(fn *function) pass.Pass) Pass {
	kind := build(nil)
	return Pass{kind.Name, func(r *runner) error {
		return r.step(kind.Name, func() error {
			return r.eachUnit(kind, func(fn *function, u *pass.Unit) error { return build(fn).Run(u) })
		})
	}}
}

// FunctionPass returns a pass that calls transform for each function but those marked optnone, in
// file order and on the caller's goroutine. It can explain itself by [Loop.Remark].
func FunctionPass(name string, transform func(Function) error) Pass {
	return Pass{name, func(r *runner) error {
		return r.step(name, func() error {
			return r.eachUnit(pass.Pass{Name: name, Serial: true}, func(fn *function, u *pass.Unit) error {
				if !u.Allow(0, editedCode) {
					return nil
				}
				before, outer := fn.now(), fn.running
				fn.running, fn.plans = &runningPass{unit: u}, nil
				defer func() { fn.running, fn.plans = outer, nil }()
				if err := transform(Function{fn}); err != nil || fn.now() == before {
					return err
				}
				if !fn.running.remarked {
					u.Changed(0, editedCode, pass.Text("edited the function"))
				}
				return fn.verify()
			})
		})
	}}
}

const editedCode = "edited"

// ModulePass returns a pass that calls transform once. It cannot run on a single function.
func ModulePass(name string, transform func(*Module) error) Pass {
	return Pass{name, func(r *runner) error {
		return r.step(name, func() error { return r.wholeModule(name, transform) })
	}}
}

// DefaultRounds is a limit for [Repeat] that pipelines which settle at all stay well within.
const DefaultRounds = 16

// Repeat returns a pass that runs a pipeline again and again, until a round changes nothing or
// the given number of rounds is spent. In that case it leaves the remark "not-stable".
func Repeat(rounds int, pipeline ...Pass) Pass {
	pipeline = slices.Clone(pipeline)
	name := "repeat(" + strings.Join(mapped(pipeline, Pass.Name), ",") + ")"
	return Pass{name, func(r *runner) error {
		for range rounds {
			before := r.changes
			if err := r.pipeline(pipeline); err != nil || r.changes == before {
				return err
			}
		}
		r.remark(Remark{Pass: name, Code: "not-stable", Message: "the last round allowed still changed something"})
		return nil
	}}
}
