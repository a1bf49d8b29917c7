package main

import (
	"runtime"
	"syscall"
)

// preferHugePages asks for the start of the heap to be backed by huge pages, which spares a short run most of its page
// faults. Go has no call for that, so a block is advised, never touched, and given back for the heap to reuse.
func preferHugePages() {
	const untouched = 2 * mebibyte // a run that needs less than one huge page should not pay for it
	// Without support in the kernel this fails, and nothing is lost.
	_ = syscall.Madvise(make([]byte, earlyHeap)[untouched:], syscall.MADV_HUGEPAGE)
	runtime.GC()
}
