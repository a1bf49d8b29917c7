package bindings

import (
	"errors"
	"fmt"
	"weak"

	"scevscript/bindings/internal/profile"
	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

func declareProfiles(r *registry) {
	r.module("profiles", "What a program did when it ran, and what clang made of it. `lib/heat.star` turns the first into a cost for each loop.")
	function1(r, "profiles.read(path)", "Reads the output of callgrind or `perf script`; None if it is neither. Where perf gives no lines, "+
		"`llvm-symbolizer` finds them in the programs that it names.", r.host.readProfile)
	r.function("profiles.rebuild(m, flags)",
		"Runs clang on the source of a module as its project does, LLVM's passes included, with more flags. Returns a struct of "+
			"`stdout`, `stderr` and the optimisation `level`; None unless the module was read from a C or C++ file that is no header.", rebuild)
	r.function("profiles.remarks(m, passes)", "Builds a module as `rebuild` does, and returns a struct of the `level` and the `remarks` in "+
		"clang's optimisation record from the passes that match a regular expression; or None.", clangRemarks)
	query(r, "profile_counts", "How often each of its `blocks` ran, by the entry count and the branch weights that a profile left in the IR; "+
		"empty if there is no entry count.", engine.Function.ProfileCounts)

	record[*profile.Profile](r, "profile", "One measure of one run.")
	field(r, "unit", "What the costs count, such as `instructions`.", func(p *profile.Profile) string { return p.Unit })
	field(r, "total", "The cost of the whole run.", func(p *profile.Profile) float64 { return p.Total })
	field(r, "notes", "Sentences about its gaps.", func(p *profile.Profile) []string { return p.Notes })
	field(r, "samples", "A struct for each place: its `cost`; `is_call`, if that is the cost of what is called from there; and `frames`, "+
		"each with a `function`, `path` and `line`: the place, and then the calls that it was inlined at, if they are known.", samplesOf)

	record[toolchain.Remark](r, "clang_remark", "An entry of clang's optimisation record.")
	field(r, "kind", "`passed`, `missed` or `analysis`.", func(k toolchain.Remark) string { return k.Kind })
	field(r, "pass_name", "The pass that made it.", func(k toolchain.Remark) string { return k.Pass })
	field(r, "name", "Its code, such as `CantIdentifyArrayBounds`.", func(k toolchain.Remark) string { return k.Name })
	field(r, "function", "The symbol of the function that holds the code, after inlining.", func(k toolchain.Remark) string { return k.Function })
	field(r, "message", "Its text.", func(k toolchain.Remark) string { return k.Message })
	declareLocation(r, func(k toolchain.Remark) engine.Location {
		return engine.Location{File: k.Path, Line: k.Line, Column: k.Column}
	})
}

func (h *Host) readProfile(path string) (*profile.Profile, error) {
	text, err := h.readInputText(path)
	if err != nil {
		return nil, err
	}
	var symbolize profile.Symbolizer
	if h.options.RunTools {
		symbolize = func(args []string, stdin []byte) ([]byte, error) { return h.runTool("llvm-symbolizer", stdin, args...) }
	}
	p, err := profile.Parse(text, symbolize)
	switch {
	case errors.Is(err, profile.ErrUnknownFormat):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func samplesOf(p *profile.Profile) []fields {
	samples := make([]fields, len(p.Samples))
	for i, sample := range p.Samples {
		frames := make([]fields, len(sample.Frames))
		for j, frame := range sample.Frames {
			frames[j] = fields{"function": frame.Function, "path": frame.Path, "line": frame.Line}
		}
		samples[i] = fields{"frames": frames, "cost": sample.Cost, "is_call": sample.IsCall}
	}
	return samples
}

// An origin is how clang made a module.
type origin struct {
	compiler *toolchain.Compiler
	unit     toolchain.Unit
}

// noteOrigin does not keep the module alive.
func (h *Host) noteOrigin(m *engine.Module, o origin) {
	if language := o.unit.Language; (language == toolchain.C || language == toolchain.CPlusPlus) && !toolchain.IsHeader(o.unit.File) {
		h.origins.Store(weak.Make(m), o)
	}
}

func (h *Host) originOf(m *engine.Module) (origin, bool) {
	found, _ := h.origins.Load(weak.Make(m))
	o, ok := found.(origin)
	return o, ok
}

func rebuild(c *call) (any, error) {
	var m *engine.Module
	var flags []string
	err := c.unpack(&m, &flags)
	o, ok := c.originOf(m)
	if err != nil || !ok {
		return nil, err
	}
	result, err := o.compiler.Build(o.unit, flags)
	return fields{"stdout": string(result.Stdout), "stderr": string(result.Stderr), "level": o.unit.Level()}, err
}

func clangRemarks(c *call) (any, error) {
	var m *engine.Module
	var passes string
	err := c.unpack(&m, &passes)
	o, ok := c.originOf(m)
	if err != nil || !ok {
		return nil, err
	}
	remarks, err := o.compiler.Remarks(o.unit, passes)
	return fields{"remarks": remarks, "level": o.unit.Level()}, err
}
