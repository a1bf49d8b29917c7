package ir

import "slices"

// IsCoroutine reports whether f is a coroutine that has not been split yet. It may be suspended on
// one thread and resumed on another, so that even a call which touches no memory, such as
// pthread_self, can give two results for the same arguments.
func (f *Func) IsCoroutine() bool {
	_, old := f.Attrs().Strings["coroutine.presplit"]
	return old || f.Attrs().Has(PresplitCoroutine)
}

// HasMovingConstant reports whether f is a coroutine that names a thread-local variable other than
// through llvm.threadlocal.address. That address looks like a constant, but changes at a suspension.
func (f *Func) HasMovingConstant() bool {
	if !f.IsCoroutine() {
		return false
	}
	for v := range f.AllInstrs() {
		if f.Intrinsic(v) != ThreadLocalAddress && slices.ContainsFunc(f.Args(v), f.isThreadLocal) {
			return true
		}
	}
	return false
}

func (f *Func) isThreadLocal(v Value) bool {
	if g := f.GlobalOf(v); g != nil {
		return g.ThreadLocal
	}
	return f.IsConst(v) && slices.ContainsFunc(f.Args(v), f.isThreadLocal)
}
