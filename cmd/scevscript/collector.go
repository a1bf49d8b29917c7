package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"
)

const (
	mebibyte = 1 << 20

	// firstCollection is the heap size below which the collector does not run. Most runs end first.
	firstCollection = 32 * mebibyte
	// earlyHeap bounds the heap until the usual pace is restored, which waits for a sweep and so can come late.
	earlyHeap = 64 * mebibyte
	// headroom is the address space to leave unused under a cap, since the heap grows in large steps.
	headroom = 128 * mebibyte
)

// tuneCollector puts off the first collection. A run that gets that far goes on at the usual pace,
// and starts to watch its memory.
func tuneCollector() {
	const minimumHeap = 4 * mebibyte // the runtime scales this by the percentage
	preferHugePages()
	limit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, earlyHeap))
	usual := debug.SetGCPercent(100 * firstCollection / minimumHeap)
	if os.Getenv("GOGC") != "" {
		debug.SetGCPercent(usual)
	}
	runtime.AddCleanup(new([32]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
		go watchMemory()
	}, usual)
}

// watchMemory serves a process whose address space is capped, as by ulimit -v on Linux. It makes
// the collector work harder near the cap, and ends the process with a message just short of it,
// where the runtime would print a trace.
func watchMemory() {
	limit := readNumber("/proc/self/limits", "Max address space")
	if limit == 0 {
		return
	}
	used := func() int64 { return readNumber("/proc/self/status", "VmSize:") << 10 }
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), max(limit-used()-2*headroom, headroom)))
	for start := used(); used() <= max(limit-headroom, start); {
		time.Sleep(10 * time.Millisecond)
	}
	os.Exit(report(fmt.Errorf("out of memory: this process is limited to %d MiB of address space", limit/mebibyte)))
}

// readNumber returns the number that follows label in a file, or 0.
func readNumber(path, label string) (n int64) {
	text, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(text), label)
	_, _ = fmt.Sscan(rest, &n)
	return n
}
