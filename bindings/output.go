package bindings

import (
	"fmt"
	"strings"
)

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

// A progressBar is one line of the terminal, erased before anything else is written.
type progressBar struct {
	visible bool
}

func (h *Host) showProgress(done, total int) {
	if !h.options.Progress || total < 2 {
		return
	}
	const width = 30
	filled := width * done / total
	h.flush()
	h.progress.visible = true
	_, _ = fmt.Fprintf(h.options.Stderr, "\r[%s%s] %d/%d files", strings.Repeat("#", filled), strings.Repeat("-", width-filled), done, total)
}

func (h *Host) clearProgress() {
	if h.progress.visible {
		h.progress.visible = false
		_, _ = fmt.Fprint(h.options.Stderr, "\r\x1b[K")
	}
}
