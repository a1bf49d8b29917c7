package bindings

import (
	"fmt"
	"os"
	"path/filepath"
)

func declareScratch(r *registry) {
	r.function("files.temporary_directory()",
		"Makes a directory that is removed when the run ends, however it ends, and returns its absolute path. "+
			"The host must permit running programs.", func(c *call) (any, error) {
			if err := c.unpack(); err != nil {
				return nil, err
			}
			return c.temporaryDirectory()
		})
	function1(r, "files.absolute(path)", "The absolute form of a path.",
		func(path string) (string, error) { return filepath.Abs(r.host.onDisk(path)) })
}

func (h *Host) temporaryDirectory() (string, error) {
	if !h.options.RunCommands {
		return "", fmt.Errorf("making a temporary directory is %w", ErrDenied)
	}
	path, err := os.MkdirTemp("", "scevscript-")
	if err != nil {
		return "", err
	}
	h.scratch = append(h.scratch, path)
	return filepath.Abs(path)
}

func (h *Host) removeScratch() {
	for _, path := range h.scratch {
		if err := os.RemoveAll(path); err != nil {
			h.eprintln("scevscript: " + err.Error())
		}
	}
	h.scratch = nil
}
