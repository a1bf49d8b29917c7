package bindings

import (
	"bytes"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"scevscript/bindings/internal/atomicfile"
	"scevscript/bindings/internal/toolchain"
)

func declareFiles(r *registry) {
	h := r.host
	r.module("files", "Files, as far as the host permits. The path `-` is standard input or output.")
	function1(r, "files.read(path)", "The text of a file.", func(path string) (string, error) {
		text, err := h.readFile(path)
		h.protect(path, ownFile)
		return string(text), err
	})
	function1(r, "files.lines(path)", "The lines of an input, without their ends. A byte order mark chooses UTF-8 or UTF-16. "+
		"Unlike after `read`, `write` refuses to replace the file.", func(path string) ([]string, error) {
		text, err := h.readInputText(path)
		var lines []string
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) { // as clang counts them
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
		return lines, err
	})
	function1(r, "files.md5(path)", "The checksum of an input in hexadecimal, as debug information has it.", func(path string) (string, error) {
		text, err := h.readFile(path)
		h.protect(path, sourceInput)
		sum := md5.Sum(text)
		return hex.EncodeToString(sum[:]), err
	})
	r.function("files.write(path, text)", "Replaces a file, whole or not at all. It refuses a file that was read as an input, unless both are IR.", func(c *call) (any, error) {
		var path, text string
		if err := c.unpack(&path, &text); err != nil {
			return nil, err
		}
		return nil, c.writeText(path, text)
	})
	function1(r, "files.exists(path)", "Whether there is such a file or directory, and the script may see it.",
		func(path string) (bool, error) {
			_, err := h.stat(path)
			return err == nil, nil
		})
	function1(r, "files.make_directory(path)", "Creates a directory and its parents, if they are missing.",
		func(path string) (any, error) {
			return nil, h.access(path, true, func(disk fileSystem, name string) error { return disk.MkdirAll(name, 0o777) })
		})
}

// A fileSystem is the whole disk, or the part of it under an [os.Root].
type fileSystem interface {
	atomicfile.FS
	MkdirAll(name string, perm fs.FileMode) error
}

// access is the one way to the disk. It checks the host's permissions, then calls use with the
// file system that holds path and the name of path in it. Its errors begin with path.
func (h *Host) access(path string, writing bool, use func(disk fileSystem, name string) error) error {
	var err error
	switch {
	case writing && !h.options.WriteFiles:
		err = fmt.Errorf("writing files is %w", ErrDenied)
	case !writing && !h.options.ReadFiles:
		err = fmt.Errorf("reading files is %w", ErrDenied)
	case len(h.options.Roots) == 0:
		err = use(atomicfile.Disk{}, path)
	default:
		err = h.accessConfined(path, use)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	return nil
}

func (h *Host) accessConfined(path string, use func(disk fileSystem, name string) error) error {
	path, err := filepath.Abs(h.onDisk(path))
	if err != nil {
		return err
	}
	var holder, name string
	for _, root := range h.options.Roots {
		if root, err = filepath.Abs(root); err != nil {
			return err
		}
		if root == path {
			return use(atomicfile.Disk{}, path)
		}
		if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) && len(root) > len(holder) {
			holder, name = root, inside
		}
	}
	if holder == "" {
		return fmt.Errorf("leaving the allowed directories is %w", ErrDenied)
	}
	root, err := os.OpenRoot(holder)
	if err != nil {
		return err
	}
	return errors.Join(use(root, name), root.Close())
}

// onDisk is the name by which this process, or a tool, finds a script's path.
func (h *Host) onDisk(path string) string {
	if len(h.options.Roots) == 0 {
		return path
	}
	return toolchain.Resolve(h.options.Roots[0], path)
}

func (h *Host) stat(path string) (info fs.FileInfo, err error) {
	err = h.access(path, false, func(disk fileSystem, name string) (err error) {
		info, err = disk.Stat(name)
		return err
	})
	return info, err
}

// readFile reads a file, or standard input for "-". It is safe to call from several goroutines.
func (h *Host) readFile(path string) ([]byte, error) { return h.readAtMost(path, maxFileBytes) }

func (h *Host) readAtMost(path string, limit int64) (text []byte, err error) {
	if path == "-" {
		if text, err = readAll(h.options.Stdin, 0, limit); err != nil {
			return nil, fmt.Errorf("standard input: %w", withoutPath(err))
		}
		return text, nil
	}
	err = h.access(path, false, func(disk fileSystem, name string) error {
		file, err := disk.OpenFile(name, os.O_RDONLY, 0)
		if err != nil {
			return err
		}
		info, err := file.Stat()
		if err == nil {
			text, err = readAll(file, info.Size(), limit)
		}
		return errors.Join(err, file.Close())
	})
	return text, err
}

// readAll reads r, which is expected to hold size bytes, into one allocation if it does.
func readAll(r io.Reader, size, limit int64) ([]byte, error) {
	if size <= limit {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if n, err := buffer.ReadFrom(io.LimitReader(r, limit+1)); n <= limit {
			return buffer.Bytes(), err
		}
	}
	return nil, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
}

// decodeText gives a file's text as UTF-8. A byte order mark chooses its encoding.
func decodeText(path string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// writeFile replaces a file atomically, or writes to standard output for "-".
func (h *Host) writeFile(path string, produce atomicfile.Producer) error {
	h.produced = true
	if path == "-" {
		h.clearProgress()
		err := produce(h.stdout)
		h.flush()
		return err
	}
	h.flush() // path may be another name for standard output
	return h.access(path, true, func(disk fileSystem, name string) error {
		return atomicfile.Write(h.context(), disk, name, produce)
	})
}

func (h *Host) writeText(path, text string) error {
	if err := h.checkOutput(path, func() bool { return h.parsesAsIR(text) }); err != nil {
		return err
	}
	return h.writeFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
