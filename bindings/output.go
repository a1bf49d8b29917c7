package bindings

import "fmt"

// write sends text to standard output. A failure stops the run, since print cannot report it.
func (h *Host) write(text string) {
	h.clearProgress()
	h.produced = true
	if _, err := h.stdout.WriteString(text); err != nil || h.options.Unbuffered {
		h.flush()
	}
}

func (h *Host) println(line string) {
	h.write(line)
	h.write("\n")
}

func (h *Host) flush() {
	if err := h.stdout.Flush(); err != nil {
		h.stop(fmt.Errorf("cannot write the output: %w", withoutPath(err)))
		h.thread.Cancel("stopped")
		h.stdout.Reset(h.options.Stdout)
	}
}

// eprintln writes a line to standard error, after whatever was printed before it.
func (h *Host) eprintln(line string) {
	h.clearProgress()
	h.flush()
	h.produced = true
	_, _ = fmt.Fprintln(h.options.Stderr, line) // there is nowhere left to report a failure
}
