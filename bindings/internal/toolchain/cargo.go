package toolchain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsManifest reports whether path names the manifest of a Cargo package or workspace.
func IsManifest(path string) bool { return strings.EqualFold(filepath.Base(path), "Cargo.toml") }

type cargoTarget struct {
	Name   string
	Kind   []string
	Source string `json:"src_path"`
}

// selector returns the flags of cargo that choose a library or a program, and nil for anything else.
func (t cargoTarget) selector() []string {
	switch {
	case slices.Contains(t.Kind, "bin"):
		return []string{"--bin", t.Name}
	case slices.ContainsFunc(t.Kind, func(kind string) bool { return strings.HasSuffix(kind, "lib") }):
		return []string{"--lib"}
	}
	return nil
}

// Crates returns a unit for each library and program of a package, or of all the members of a
// workspace. The flags are for cargo.
func (c *Compiler) Crates(manifest string, flags []string) ([]Unit, error) {
	dir := filepath.Dir(manifest)
	text, err := c.Output(Command{Tool: "cargo", Dir: dir, Args: strings.Fields("metadata --no-deps --format-version 1 --manifest-path Cargo.toml")})
	if err != nil {
		return nil, err
	}
	var workspace struct {
		Root     string `json:"workspace_root"`
		Output   string `json:"target_directory"`
		Packages []struct {
			Manifest string `json:"manifest_path"`
			Targets  []cargoTarget
		}
	}
	if err := json.Unmarshal(text, &workspace); err != nil {
		return nil, fmt.Errorf("cannot read cargo's description of it: %w", err)
	}
	// A folder of our own spares the user's builds, and cargo still builds only what has changed.
	build := []string{"rustc", "--quiet", "--message-format=json-render-diagnostics", "--target-dir", filepath.Join(workspace.Output, "scevscript")}
	if !slices.ContainsFunc(flags, func(flag string) bool { return matchesAny(flag, []string{"--profile*", "--release", "-r"}) }) {
		build = append(build, "--release")
	}
	build = append(build, "--config", "profile.release.lto=false")
	here, err := filepath.EvalSymlinks(absolute(Resolve(c.Base, dir))) // as cargo sees it
	if err != nil {
		return nil, err
	}
	var units []Unit
	for _, member := range workspace.Packages {
		for _, target := range member.Targets {
			if selector := target.selector(); selector != nil && (here == workspace.Root || here == filepath.Dir(member.Manifest)) {
				file, _ := filepath.Rel(here, target.Source) // both are absolute
				args := slices.Concat(build, []string{"--manifest-path", member.Manifest}, selector, flags)
				units = append(units, Unit{Dir: dir, File: file, Language: Rust, cargo: args})
			}
		}
	}
	if len(units) == 0 {
		return nil, errors.New("it has no library and no program")
	}
	return units, nil
}

// ErrNotBuilt is the error for a program that cargo build would skip.
var ErrNotBuilt = errors.New("it needs features that are off")

func (c *Compiler) compileCrate(u Unit) (Compiled, error) {
	messages, err := c.Output(Command{Tool: "cargo", Dir: u.Dir, Args: slices.Concat(u.cargo, []string{"--"}, rustFlags(), u.Extra)})
	if err != nil && strings.Contains(err.Error(), "requires the features") {
		return Compiled{}, ErrNotBuilt
	} else if err != nil {
		return Compiled{}, err
	}
	type message struct {
		Target    cargoTarget
		Filenames []string
	}
	var last message // the crate is built after all that it needs
	for line := range bytes.Lines(messages) {
		if next := (message{}); json.Unmarshal(line, &next) == nil && len(next.Filenames) > 0 {
			last = next
		}
	}
	for _, product := range last.Filenames {
		if path := irBeside(product, last.Target.Name); path != "" {
			text, err := os.ReadFile(path)
			return Compiled{IR: text}, err
		}
	}
	return Compiled{}, errors.New("cargo built it, but left no IR")
}

// irBeside finds the IR from which one of cargo's products was made. cargo does not report it, and
// keeps one for each set of features and flags in deps, beside the original of the product.
func irBeside(product, target string) string {
	folder, name := filepath.Split(product)
	if filepath.Base(folder) == "deps" {
		return ""
	}
	folder = filepath.Join(folder, "deps")
	wanted, err := os.ReadFile(product)
	entries, _ := os.ReadDir(folder) // if it cannot be read, nothing is found
	at := strings.LastIndex(strings.ReplaceAll(strings.TrimSuffix(name, filepath.Ext(name)), "-", "_"), strings.ReplaceAll(target, "-", "_"))
	if err != nil || at < 0 {
		return ""
	}
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(entry.Name(), ".ll"); ok && strings.HasPrefix(stem, strings.ReplaceAll(target, "-", "_")) {
			if original, err := os.ReadFile(filepath.Join(folder, name[:at]+stem+name[at+len(target):])); err == nil && bytes.Equal(original, wanted) {
				return filepath.Join(folder, entry.Name())
			}
		}
	}
	return ""
}
