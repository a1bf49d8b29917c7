package bindings

import (
	"fmt"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
)

// A progressBar is one line of the terminal, erased before anything else is written.
type progressBar struct {
	visible bool
	drawn   time.Time
}

const (
	progressBarWidth  = 20
	progressLineWidth = 79 // a line that wraps round cannot be erased
	progressInterval  = 50 * time.Millisecond
)

func declareProgress(r *registry) {
	r.function("progress(text, done = 0, total = 0)",
		"On a terminal, shows what the script is working on, with a bar if there is a `total`, until the next output. "+
			"Elsewhere it does nothing. It is cheap enough to call for every item.", func(c *call) (any, error) {
			var text string
			var done, total int
			err := c.unpack(&text, &done, &total)
			if err == nil && time.Since(c.progress.drawn) >= progressInterval {
				c.showProgress(text, done, total)
			}
			return nil, err
		})
}

func (h *Host) showProgress(text string, done, total int) {
	if !h.options.Progress {
		return
	}
	line := escapeControls(text, false)
	if total > 1 {
		filled := int(progressBarWidth * float64(min(max(done, 0), total)) / float64(total))
		line = fmt.Sprintf("[%s%s] %d/%d %s", strings.Repeat("#", filled), strings.Repeat("-", progressBarWidth-filled), done, total, line)
	}
	h.flush()
	h.progress = progressBar{visible: true, drawn: time.Now()}
	_, _ = fmt.Fprint(h.options.Stderr, "\r"+runewidth.Truncate(line, progressLineWidth, "...")+"\x1b[K")
}

func (h *Host) clearProgress() {
	if h.progress.visible {
		h.progress.visible = false
		_, _ = fmt.Fprint(h.options.Stderr, "\r\x1b[K")
	}
}
