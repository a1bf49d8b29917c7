package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is the heap size, in MiB, below which the collector does not run. Most runs end
// before reaching it.
const firstCollection = 32

// tuneCollector puts off the first collection, and then restores the default pace.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const defaultMinimumHeap = 4 // MiB, which the runtime scales by the percentage
	usual := debug.SetGCPercent(100 * firstCollection / defaultMinimumHeap)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
