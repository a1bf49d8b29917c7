package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// rustFlags optimise a little, since Rust's loops hide behind calls until those are inlined, but
// without the passes that unroll, vectorise or replace a loop.
func rustFlags() []string {
	return strings.Fields("--emit=llvm-ir -Awarnings -Cdebuginfo=2 -Copt-level=1 -Ccodegen-units=1 -Clink-dead-code " +
		"-Cno-vectorize-loops -Cno-vectorize-slp -Cllvm-args=-disable-loop-idiom-all -Cllvm-args=-replexitval=never " +
		"-Cllvm-args=-unroll-runtime=false -Cllvm-args=-unroll-threshold=0 -Cllvm-args=-unroll-allow-partial=false")
}

// compileRust compiles a file as a crate of its own. rustc names its temporary files after the crate
// and keeps them beside its output, so each run needs its own folder.
func (c *Compiler) compileRust(u Unit) (Compiled, error) {
	crate := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, strings.TrimSuffix(filepath.Base(u.File), filepath.Ext(u.File)))
	flags := rustFlags()
	// These may be given only once.
	for _, pair := range [][2]string{{"--edition", "2021"}, {"--crate-type", "lib"}, {"--crate-name", crate}} {
		if !slices.ContainsFunc(u.Extra, func(flag string) bool { return strings.HasPrefix(flag, pair[0]) }) {
			flags = append(flags, pair[:]...)
		}
	}
	return InScratch(func(scratch string) (Compiled, error) {
		output := filepath.Join(scratch, "crate.ll")
		_, err := c.Output(Command{Tool: "rustc", Dir: u.Dir, Args: slices.Concat(flags, []string{"-o", output}, u.Extra, []string{u.operand()})})
		if err != nil {
			return Compiled{}, err
		}
		text, err := os.ReadFile(output)
		return Compiled{IR: text}, err
	})
}
