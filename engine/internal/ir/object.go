package ir

import "scevscript/engine/internal/apint"

// ObjectSize returns the size in bytes of the global variable or the stack slot that v is the address of.
func (f *Func) ObjectSize(v Value) (apint.Int, bool) {
	if global := f.GlobalOf(v); global != nil {
		size, ok := f.Module.SizeOf(global)
		return apint.FromUint64(size), ok
	}
	if f.Op(v) != OpAlloca {
		return apint.Int{}, false
	}
	size, count, constant := f.Module.Layout.AllocSize(f.SourceType(v)), apint.New(1), true
	if args := f.Args(v); len(args) > 0 {
		count, constant = f.Int(args[0])
		count = count.Unsigned(f.Type(args[0]).Bits())
	}
	return count.Mul(apint.FromUint64(size.Bytes)), constant && !size.Scalable
}
