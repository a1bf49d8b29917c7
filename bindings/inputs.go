package bindings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"scevscript/bindings/internal/buildcache"
	"scevscript/bindings/internal/toolchain"
)

// A request is one call of ir.read or ir.each: how to find the files that its paths stand for, and
// how to read them.
type request struct {
	host              *Host
	promote, cache    bool
	flags, cargoFlags []string
	compiler          *toolchain.Compiler

	inputs []toolchain.Unit // those without a language are IR
	faults []error
}

// find lists the inputs that the paths stand for, and what is wrong with any of them.
func (r *request) find(paths ...string) {
	h := r.host
	r.compiler = &toolchain.Compiler{Run: h.runCommand, Base: h.onDisk("")}
	if r.cache && h.options.CacheDir != "" {
		r.compiler.Cache = buildcache.New(h.options.CacheDir, h.options.cacheBytes())
	}
	for _, path := range paths {
		switch info, _ := h.stat(path); {
		case info != nil && info.IsDir():
			before := len(r.inputs) + len(r.faults)
			if r.walk(path, false); len(r.inputs)+len(r.faults) == before {
				r.refuse(path, errors.New("the directory holds no .ll, .bc, C, C++ or Rust files"))
			}
		case strings.EqualFold(filepath.Ext(path), ".json"):
			r.addDatabase(path)
		case toolchain.IsManifest(path) && info != nil:
			r.addCrates(path)
		default:
			r.addFile(path) // if it is not there, reading it will say so
		}
	}
}

func (r *request) refuse(path string, err error) {
	r.faults = append(r.faults, fmt.Errorf("%s: %w", path, err))
}

func (r *request) add(unit toolchain.Unit) {
	unit.Extra = r.flags
	r.inputs = append(r.inputs, unit)
}

func (r *request) addFile(path string) {
	r.add(toolchain.Unit{File: path, Language: toolchain.LanguageOf(path)})
}

func (r *request) addDatabase(path string) {
	text, err := r.host.readInputText(path)
	if err != nil {
		r.faults = append(r.faults, err)
		return
	}
	units, faults := toolchain.ParseDatabase(text, filepath.Dir(path), r.host.readInputText)
	for _, fault := range faults {
		r.refuse(path, fault)
	}
	for _, unit := range units {
		r.add(unit)
	}
}

func (r *request) addCrates(manifest string) {
	r.host.protect(manifest, sourceInput)
	units, err := r.compiler.Crates(manifest, r.cargoFlags)
	if err != nil {
		r.refuse(manifest, err)
	}
	for _, unit := range units {
		// A workspace has already given the crates of its members.
		if !slices.ContainsFunc(r.inputs, func(known toolchain.Unit) bool { return known.Path() == unit.Path() }) {
			r.add(unit)
		}
	}
}

// walk adds the inputs under a directory, in order of name. It skips hidden entries, caches such as
// Cargo's target, and headers, which seldom compile alone. It does not follow links to directories.
func (r *request) walk(dir string, inCargoProject bool) {
	entries, err := r.host.listDirectory(dir)
	if err != nil {
		r.faults = append(r.faults, err)
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return toolchain.IsManifest(e.Name()) }); i >= 0 {
		r.addCrates(filepath.Join(dir, entries[i].Name()))
		inCargoProject = true
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch language, extension := toolchain.LanguageOf(path), strings.ToLower(filepath.Ext(path)); {
		case strings.HasPrefix(entry.Name(), "."), r.host.context().Err() != nil:
		case entry.IsDir():
			if _, err := r.host.stat(filepath.Join(path, "CACHEDIR.TAG")); err != nil && (!inCargoProject || entry.Name() != "target") {
				r.walk(path, inCargoProject)
			}
		case toolchain.IsHeader(path), language == toolchain.Rust && inCargoProject:
		case extension == ".ll", extension == ".bc", language != "":
			r.addFile(path)
		}
	}
}

func (h *Host) listDirectory(dir string) (entries []fs.DirEntry, err error) {
	err = h.access(dir, false, func(disk fileSystem, name string) error {
		file, err := disk.OpenFile(name, os.O_RDONLY, 0)
		if err != nil {
			return err
		}
		entries, err = file.ReadDir(0)
		return errors.Join(err, file.Close())
	})
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}
