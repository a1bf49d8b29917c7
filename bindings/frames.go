package bindings

import (
	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

func declareFrames(r *registry) {
	field(r, "frames", "Where an instruction came from, and then each call that it was inlined at; empty without debug information.", engine.Value.Frames)
	field(r, "extent", "Its statement in the source, as a struct of `path` and the `first` and `last` line; or None.", func(l engine.Loop) any {
		start, end := l.Extent()
		if start.IsZero() {
			return nil
		}
		return fields{"path": pathOf(start), "first": start.Line, "last": max(start.Line, end.Line)}
	})

	record[engine.Frame](r, "frame", "A place in one function of the source.")
	field(r, "function", "That function's symbol.", func(f engine.Frame) string { return f.Function })
	field(r, "path", "The file.", func(f engine.Frame) string { return pathOf(f.Location) })
	field(r, "line", "The line, from 1; or 0 where the compiler has merged several.", func(f engine.Frame) int { return f.Location.Line })
	field(r, "column", "The byte in the line, from 1; or 0.", func(f engine.Frame) int { return f.Location.Column })
	field(r, "is_system", "Whether it is in a system header or in one of Rust's libraries.", func(f engine.Frame) bool { return f.IsSystem })
}

func pathOf(at engine.Location) string { return toolchain.Resolve(at.Directory, at.File) }
