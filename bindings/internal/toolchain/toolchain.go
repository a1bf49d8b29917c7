// Package toolchain finds and runs the compilers and LLVM tools that are installed, never through
// a shell.
package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// The LLVM versions whose IR the engine reads, and how far past them to look as a last resort.
const (
	oldestLLVM = 14
	newestLLVM = 22
	futureLLVM = 30
)

// Names lists the tools that may be run.
func Names() []string {
	return []string{"cargo", "clang", "clang++", "git", "llc", "lld", "lli", "llvm-as", "llvm-dis", "llvm-mca", "llvm-profdata", "llvm-symbolizer", "opt", "rustc", "z3"}
}

// Find returns the path of a tool: the one that its environment variable names, or else the newest
// supported version on PATH, or else the one without a version. The error says what to install.
func Find(name string) (string, error) {
	variable := "SCEVSCRIPT_" + strings.NewReplacer("+", "X", "-", "_").Replace(strings.ToUpper(name))
	if chosen := os.Getenv(variable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s names %s, which is not a program", variable, chosen)
		}
		return path, nil
	}
	for _, candidate := range spellings(name) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed: install it (on Debian, apt install %s), or set %s to its path",
		name, debianPackage(name), variable)
}

func debianPackage(name string) string {
	switch name {
	case "cargo", "git", "rustc", "z3":
		return name
	case "lld":
		return "lld"
	case "clang", "clang++":
		return "clang"
	}
	return "llvm"
}

func spellings(name string) []string {
	if debianPackage(name) == name && name != "clang" && name != "lld" {
		return []string{name}
	}
	var names []string
	for version := newestLLVM; version >= oldestLLVM; version-- {
		names = append(names, name+"-"+strconv.Itoa(version))
	}
	names = append(names, name)
	for version := newestLLVM + 1; version <= futureLLVM; version++ {
		names = append(names, name+"-"+strconv.Itoa(version))
	}
	return names
}

// A Command is one run of a tool.
type Command struct {
	Tool  string // one of Names
	Args  []string
	Dir   string // empty for the working directory
	Stdin []byte
}

// A Result is what a tool that ran to its end left behind.
type Result struct {
	Tool           string
	Status         int // -1 if a signal ended it
	Stdout, Stderr []byte
}

// Run runs the command. A status other than zero is not an error; see [Result.Failure].
func (c Command) Run(ctx context.Context) (Result, error) {
	path, err := Find(c.Tool)
	if err != nil {
		return Result{}, err
	}
	var stdout, stderr bytes.Buffer
	process := exec.CommandContext(ctx, path, c.Args...)
	process.Dir, process.Stdin, process.Stdout, process.Stderr = c.Dir, bytes.NewReader(c.Stdin), &stdout, &stderr
	process.WaitDelay = time.Second // a killed driver's children may hold the pipes open
	err = process.Run()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case err != nil && !errors.As(err, &exit):
		return Result{}, fmt.Errorf("cannot run %s: %w", c.Tool, err)
	}
	return Result{c.Tool, process.ProcessState.ExitCode(), stdout.Bytes(), stderr.Bytes()}, nil
}

// Failure returns nil if the tool succeeded, or else an error with the start of what it said.
func (r Result) Failure() error {
	if r.Status == 0 {
		return nil
	}
	const maxLines, maxBytes = 20, 4000
	lines := strings.Split(strings.TrimSpace(string(r.Stderr[:min(len(r.Stderr), maxBytes)])), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "...")
	}
	return fmt.Errorf("%s failed with status %d:\n%s", r.Tool, r.Status, strings.Join(lines, "\n"))
}
