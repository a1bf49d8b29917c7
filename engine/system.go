package engine

import "scevscript/engine/internal/ir"

// SetSystemFiles says which source files, by absolute path, are system headers or libraries and not
// the user's own. Without it, the usual folders such as /usr/include decide. Call it before any query.
func (m *Module) SetSystemFiles(isSystem func(path string) bool) { m.ir.IsSystemFile = isSystem }

// IsSystem reports whether f is defined in a system header or in one of Rust's libraries.
func (f Function) IsSystem() bool {
	return !f.IsZero() && f.fn.module.ir.IsSystem(ir.Location(f.Location()))
}

// IsSystem reports whether the loop's [Loop.Location] is in a system header or in one of Rust's libraries.
func (l Loop) IsSystem() bool {
	if at := l.Location(); !at.IsZero() {
		return l.fn.module.ir.IsSystem(ir.Location(at))
	}
	return l.Function().IsSystem()
}
