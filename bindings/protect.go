package bindings

import (
	"fmt"
	"io/fs"
	"os"
	"sync"

	"scevscript/engine"
)

// A fileUse is what the host's scripts have done with a file. The highest counts.
type fileUse int

const (
	unusedFile  fileUse = iota
	irInput             // only IR may replace it
	sourceInput         // nothing may replace it
	ownFile             // a script has written it or asked for its bytes, so rewriting it is the script's purpose
)

// usedFiles keeps a mistyped -o from destroying an input. It is safe for parallel use.
type usedFiles struct {
	mu     sync.Mutex
	byPath map[string]fileUse
}

func (h *Host) protect(path string, use fileUse) {
	h.used.mu.Lock()
	defer h.used.mu.Unlock()
	if h.used.byPath == nil {
		h.used.byPath = map[string]fileUse{}
	}
	h.used.byPath[path] = max(h.used.byPath[path], use)
}

// useOf goes by the file and not by its name, so that links and other spellings count.
func (h *Host) useOf(path string, target fs.FileInfo) fileUse {
	h.used.mu.Lock()
	defer h.used.mu.Unlock()
	use := h.used.byPath[path]
	for other, otherUse := range h.used.byPath {
		if otherUse > use {
			if info, err := os.Stat(h.onDisk(other)); err == nil && os.SameFile(info, target) {
				use = otherUse
			}
		}
	}
	return use
}

// checkOutput refuses to replace an input, unless that is IR and isIR says the same of the new content.
func (h *Host) checkOutput(path string, isIR func() bool) error {
	if path == "-" {
		return nil
	}
	use := unusedFile
	if info, err := h.stat(path); err == nil && info.Mode().IsRegular() {
		use = h.useOf(path, info)
	}
	if use == sourceInput || use == irInput && !isIR() {
		return fmt.Errorf("%s: this is an input, so it is not replaced; choose another name for the output", path)
	}
	if use == unusedFile {
		h.protect(path, ownFile)
	}
	return nil
}

func (h *Host) parsesAsIR(text string) bool {
	_, err := engine.Parse(h.context(), "", text)
	return err == nil
}

// readInputText reads and decodes a text file that no output may replace.
func (h *Host) readInputText(path string) ([]byte, error) {
	text, err := h.readFile(path)
	if err != nil {
		return nil, err
	}
	h.protect(path, sourceInput)
	return decodeText(path, text)
}
