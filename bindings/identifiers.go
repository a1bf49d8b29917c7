package bindings

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"path/filepath"

	"go.starlark.net/starlark"
)

// declareIdentifiers declares what a script needs to name its results for other programs.
func declareIdentifiers(r *registry) {
	function1(r, "fmt.digest(text)", "32 hexadecimal digits that stand for a text, the same in every run and version.", func(text string) (string, error) {
		sum := sha256.Sum256([]byte(text))
		return hex.EncodeToString(sum[:16]), nil
	})
	function1(r, "fmt.uri(path)", "A path as a URI reference: `file:` for an absolute one.", func(path string) (string, error) {
		reference := url.URL{Path: filepath.ToSlash(path)}
		if filepath.IsAbs(path) {
			reference.Scheme = "file"
		}
		return reference.String(), nil
	})
	r.function(`files.relative(path, folder = ".")`, "The path as seen from a folder if it lies inside that, and otherwise in absolute form.",
		func(c *call) (any, error) {
			path, folder := "", "."
			if err := c.unpack(&path, &folder); err != nil {
				return nil, err
			}
			return c.relative(path, folder)
		})
	function1(r, "docstring(function)", "The doc string of a script's function, or an empty string.", func(fn starlark.Callable) (string, error) {
		if f, ok := fn.(*starlark.Function); ok {
			return f.Doc(), nil
		}
		return "", nil
	})
}

func (h *Host) relative(path, folder string) (string, error) {
	path, err := filepath.Abs(h.onDisk(path))
	if err != nil {
		return "", err
	}
	if folder, err = filepath.Abs(h.onDisk(folder)); err != nil {
		return "", err
	}
	// The compiler may know the folder by another name, through a link.
	for _, pair := range [][2]string{{folder, path}, {h.withoutLinks(folder), h.withoutLinks(path)}} {
		if inside, err := filepath.Rel(pair[0], pair[1]); err == nil && filepath.IsLocal(inside) {
			return inside, nil
		}
	}
	return path, nil
}

// withoutLinks leaves a path that the script may not see as it is.
func (h *Host) withoutLinks(path string) string {
	if _, err := h.stat(path); err == nil {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	return path
}
