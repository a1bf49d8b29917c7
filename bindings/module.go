package bindings

import (
	"io"

	"scevscript/engine"
)

func declareModule(r *registry) {
	handle[*engine.Module](r, "module", "One file of IR. Function bodies are parsed, verified and analysed when first needed.")
	field(r, "name", "The path it was read from.", (*engine.Module).Name)
	field(r, "triple", "The target triple, or None.", func(m *engine.Module) any { return orNone(m.Triple()) })
	field(r, "functions", "The functions that have a body, in file order.", (*engine.Module).Functions)
	method1(r, "function(name)", "The function with this symbol, or else the only one with this name in the source.", (*engine.Module).Function)
	query(r, "loops", "The loops of all functions. Asking analyses the whole module, on all cores.", (*engine.Module).Loops)
	method0(r, "verify()", "Checks every function, and fails at the first fault.", func(m *engine.Module) (any, error) { return nil, m.Verify() })
	method1(r, "text(reprint = False)",
		"The module as IR text, once verified. Unedited functions are copied from the input unless `reprint` is set.", (*engine.Module).Text)
	method(r, "write(path, reprint = False)", "Writes `text()` to a file, whole or not at all, or to standard output for `-`.", writeModule)
	method0(r, "clone()", "A copy that is edited independently.", func(m *engine.Module) (*engine.Module, error) { return m.Clone(), nil })
	method0(r, "checkpoint()", "Marks the present state, for `rollback`.", (*engine.Module).Checkpoint)
	method1(r, "rollback(point)", "Undoes every edit since a checkpoint of the module, or of one of its functions.",
		func(m *engine.Module, point engine.Checkpoint) (any, error) { return nil, m.Rollback(point) })
	handle[engine.Checkpoint](r, "checkpoint", "A state to roll back to. It can be used again, until a rollback to an earlier one.")
}

func writeModule(c *call, m *engine.Module) (any, error) {
	var path string
	var reprint bool
	if err := c.unpack(&path, &reprint); err != nil {
		return nil, err
	}
	if err := m.Verify(); err != nil { // first, so that a fault is not blamed on the output
		return nil, err
	}
	if err := c.checkOutput(path, func() bool { return true }); err != nil {
		return nil, err
	}
	return nil, c.writeFile(path, func(w io.Writer) error { return m.Write(w, reprint) })
}
