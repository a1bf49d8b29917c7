package toolchain

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"scevscript/bindings/internal/buildcache"
)

// IsBitcode reports whether data is LLVM bitcode, bare or wrapped.
func IsBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte("BC\xc0\xde")) || bytes.HasPrefix(data, []byte("\xde\xc0\x17\x0b"))
}

// Disassemble returns the command that prints bitcode as text.
func Disassemble(bitcode []byte) Command {
	return Command{Tool: "llvm-dis", Args: []string{"-o", "-", "-"}, Stdin: bitcode}
}

// A Language is one that can be compiled to IR. Those of clang are named as for its -x.
type Language string

// The languages.
const (
	C            Language = "c"
	CPlusPlus    Language = "c++"
	COrCPlusPlus Language = "c or c++" // a .h file
	Rust         Language = "rust"
)

// LanguageOf tells a file's language by its name, and returns "" if it is not source.
func LanguageOf(path string) Language {
	extension := filepath.Ext(path)
	if extension == ".C" || extension == ".H" {
		return CPlusPlus
	}
	switch strings.ToLower(extension) {
	case ".c":
		return C
	case ".h":
		return COrCPlusPlus
	case ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++":
		return CPlusPlus
	case ".rs":
		return Rust
	}
	return ""
}

// IsHeader reports whether path names a header of C or C++.
func IsHeader(path string) bool {
	return LanguageOf(path) != "" && strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".h")
}

// A Unit is what one run of a compiler turns into one module.
type Unit struct {
	Dir      string // where it is compiled; empty for the working directory
	File     string // absolute, or relative to Dir
	Language Language
	Flags    [][]string // the project's, an argument in each; those that clang does not know are left out
	Extra    []string   // the user's, which come last and so win
	cargo    []string   // for a crate, the arguments of cargo that build it
}

// Path names the unit's file from the working directory.
func (u Unit) Path() string { return Resolve(u.Dir, u.File) }

// operand is the unit's file as a compiler's argument: neither a flag nor a file of flags.
func (u Unit) operand() string {
	if strings.HasPrefix(u.File, "-") || strings.HasPrefix(u.File, "@") {
		return "./" + u.File
	}
	return u.File
}

// Resolve returns path as seen from outside dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) || dir == "" {
		return path
	}
	return filepath.Join(dir, path)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path // the working directory is gone, which reading the file will report
}

// A Compiled unit is its IR, with source lines and variable names, and for C and C++ the files that
// went into it, by absolute path.
type Compiled struct {
	IR                     []byte `json:"-"`
	UserFiles, SystemFiles []string
}

// A Compiler compiles the units of one request, from any number of goroutines. It takes the files and
// the tools to stay as they are meanwhile.
type Compiler struct {
	Run   func(Command) (Result, error)
	Base  string            // where Run starts a relative directory from; empty for the working directory
	Cache *buildcache.Cache // nil for none

	drivers sync.Map // of func() driver, by the command that asks
}

// Compile returns the IR of a unit.
func (c *Compiler) Compile(u Unit) (Compiled, error) {
	switch {
	case u.cargo != nil:
		return c.compileCrate(u)
	case u.Language == Rust:
		return c.compileRust(u)
	case u.Language == COrCPlusPlus:
		return c.compileEitherLanguage(u)
	}
	return c.compileClang(u)
}

// Output runs a command that must succeed, and returns what it printed.
func (c *Compiler) Output(command Command) ([]byte, error) {
	result, err := c.Run(command)
	if err != nil {
		return nil, err
	}
	return result.Stdout, result.Failure()
}

// InScratch gives work a folder of its own, and removes that afterwards.
func InScratch[T any](work func(folder string) (T, error)) (result T, err error) {
	folder, err := os.MkdirTemp("", "scevscript-")
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	return work(absolute(folder))
}
