package toolchain

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// IsBitcode reports whether data is LLVM bitcode, bare or wrapped.
func IsBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte("BC\xc0\xde")) || bytes.HasPrefix(data, []byte("\xde\xc0\x17\x0b"))
}

// Disassemble returns the command that prints bitcode as text.
func Disassemble(bitcode []byte) Command {
	return Command{Tool: "llvm-dis", Args: []string{"-o", "-", "-"}, Stdin: bitcode}
}

// CompilerFor names the tool that compiles a source file, or returns "" if path is not one.
func CompilerFor(path string) string {
	switch filepath.Ext(path) {
	case ".c":
		return "clang"
	case ".cc", ".cpp", ".cxx", ".c++", ".C":
		return "clang++"
	case ".rs":
		return "rustc"
	}
	return ""
}

// Compile returns the command that prints the IR of a source file, with source lines and variable
// names. The extra flags come last, so they win.
//
// C is not optimised, so its loops are exactly those of the source. The loops of C++ and Rust are
// hidden behind calls until those are inlined, so they are optimised, without the passes that
// unroll, vectorise or replace a loop.
func Compile(path string, extra []string) Command {
	command := Command{Tool: CompilerFor(path)}
	const clang = "-S -emit-llvm -g -w -fno-discard-value-names -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -o - "
	switch command.Tool {
	case "clang":
		command.Args = strings.Fields(clang + "-O2 -Xclang -disable-O0-optnone -Xclang -disable-lifetime-markers -Xclang -disable-llvm-passes")
	case "clang++":
		command.Args = strings.Fields(clang + "-O1 -mllvm -disable-loop-idiom-all -mllvm -replexitval=never")
	case "rustc":
		command.Args = rustFlags(path, extra)
	}
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") { // neither a flag nor a file of flags
		path = "./" + path
	}
	command.Args = slices.Concat(command.Args, extra, []string{path})
	return command
}

func rustFlags(path string, extra []string) []string {
	flags := strings.Fields("--emit=llvm-ir -o - -Awarnings -Cdebuginfo=2 -Copt-level=1 -Ccodegen-units=1 -Clink-dead-code " +
		"-Cno-vectorize-loops -Cno-vectorize-slp -Cllvm-args=-disable-loop-idiom-all -Cllvm-args=-replexitval=never " +
		"-Cllvm-args=-unroll-runtime=false -Cllvm-args=-unroll-threshold=0 -Cllvm-args=-unroll-allow-partial=false")
	crate := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, strings.TrimSuffix(filepath.Base(path), ".rs"))
	// These may be given only once.
	for _, pair := range [][2]string{{"--edition", "2021"}, {"--crate-type", "lib"}, {"--crate-name", crate}} {
		if !slices.ContainsFunc(extra, func(flag string) bool { return strings.HasPrefix(flag, pair[0]) }) {
			flags = append(flags, pair[:]...)
		}
	}
	return flags
}
