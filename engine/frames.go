package engine

import "scevscript/engine/internal/source"

// A Frame is a place in one function of the source.
type Frame struct {
	Location Location // its line is 0 where the compiler has merged several
	Function string   // the function's symbol, or its name if debug information gives no symbol
	IsSystem bool     // it lies in a system header or in one of Rust's libraries
}

// Frames returns where an instruction came from, and then each call that it was inlined at, the
// outermost last. There are none without debug information.
func (v Value) Frames() []Frame {
	if v.Block().IsZero() {
		return nil
	}
	return mapped(source.Describe(v.fn.ir, v.fn.shape()).Frames(v.id), func(frame source.Frame) Frame {
		return Frame{Location(frame.At), frame.Function, v.fn.module.ir.IsSystem(frame.At)}
	})
}

// Extent returns where the loop's statement begins and ends in the source, if that is known.
func (l Loop) Extent() (start, end Location) {
	g, id := l.find()
	if g == nil {
		return start, end
	}
	first, last := source.Describe(l.fn.ir, g).Extent(id)
	return Location(first), Location(last)
}
