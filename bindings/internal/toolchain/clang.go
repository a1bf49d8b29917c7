package toolchain

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"scevscript/bindings/internal/buildcache"
)

// defaultLevel is for a file that belongs to no project. Only optimising levels give type-based metadata.
const defaultLevel = "-O2"

// levelOf returns the last optimisation level among flags, or "".
func levelOf(flags []string) string {
	for _, flag := range slices.Backward(flags) {
		if strings.HasPrefix(flag, "-O") && !strings.HasPrefix(flag, "-ObjC") {
			return flag
		}
	}
	return ""
}

// clangCommand returns the command that prints a unit's IR.
func (u Unit) clangCommand(d driver) Command {
	flags := append([]string{defaultLevel}, d.flags...)

	ours := strings.Fields("-S -emit-llvm -o - -g -w -Wno-everything -fno-discard-value-names -fno-vectorize -fno-slp-vectorize " +
		"-Xclang -disable-O0-optnone")
	switch {
	case u.Language == CPlusPlus:
		ours = append(ours, "-fno-unroll-loops", "-fstandalone-debug") // or a class whose constructor is elsewhere has no members
		ours = slices.Concat(ours, inliningFlags(levelOf(flags), levelOf(u.Extra) != ""))
		if levelOf(u.Extra) == "" && d.version >= firstToSkipPasses {
			ours = append(ours, strings.Fields(keepControlFlow)...)
		}
	case levelOf(u.Extra) == "":
		// Lifetime markers would send every break and return through blocks that the source does not have.
		ours = append(ours, "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers")
	default: // where no pass runs, this would only mark each loop as if by a pragma
		ours = append(ours, "-fno-unroll-loops")
	}
	command := Command{Tool: u.tool(), Dir: u.Dir, Args: slices.Concat(flags, ours, []string{"-x", string(u.Language)})}
	operand := u.operand()
	if IsHeader(u.File) {
		// Nothing calls a header's functions. An annotation keeps them from the optimiser.
		command.Args = append(command.Args, "-femit-all-decls")
		if u.Language == C {
			command.Args = append(command.Args, "-fgnu89-inline")
		} else {
			const wrapper = "#pragma clang attribute push(__attribute__((annotate(\"kept\"))), apply_to = function)\n" +
				"#include \"%s\"\n#pragma clang attribute pop\n"
			operand, command.Stdin = "-", fmt.Appendf(nil, wrapper, u.File)
		}
	}
	command.Args = slices.Concat(command.Args, u.Extra, []string{operand})
	return command
}

// keepControlFlow leaves out the passes that move, merge or remove a loop's branches, so that how often the source's body runs
// need not be guessed from what is left. It leaves out lifetime markers for the same reason as in C.
const (
	keepControlFlow = "-Xclang -disable-lifetime-markers -mllvm -opt-disable=simplifycfg,loop-simplifycfg,loop-rotate," +
		"simple-loop-unswitch,indvars,loop-deletion,loop-unroll-full,loop-idiom"
	firstToSkipPasses = 22 // an older clang refuses the flag
)

// inliningFlags optimise C++ a little, since its loops hide behind calls until those are inlined. The
// macros and the aliasing rules stay those of the project's level.
func inliningFlags(level string, overridden bool) []string {
	flags := "-O1 -fno-optimize-sibling-calls -mllvm -disable-loop-idiom-all -mllvm -replexitval=never"
	switch {
	case overridden:
	case level == "-O0":
		flags += " -U__OPTIMIZE__ -D__NO_INLINE__ -fno-strict-aliasing"
	case level == "-Os", level == "-Oz":
		flags += " -D__OPTIMIZE_SIZE__"
	case level == "-Ofast":
		flags += " -ffast-math"
	}
	return strings.Fields(flags)
}

func (c *Compiler) compileEitherLanguage(u Unit) (Compiled, error) {
	u.Language = C
	compiled, asC := c.compileClang(u)
	if asC == nil {
		return compiled, nil
	}
	u.Language = CPlusPlus
	compiled, asCPlusPlus := c.compileClang(u)
	if asCPlusPlus != nil {
		return Compiled{}, errors.Join(fmt.Errorf("as C, %w", asC), fmt.Errorf("as C++, %w", asCPlusPlus))
	}
	return compiled, nil
}

func (c *Compiler) compileClang(u Unit) (Compiled, error) {
	d := c.driverFor(u)
	command, dir := u.clangCommand(d), absolute(Resolve(c.Base, u.Dir))
	cached := c.Cache != nil && d.identity != "" && !slices.ContainsFunc(command.Args, readsUntrackedFiles)
	key := fmt.Sprintf("%q %q %q %q", d.identity, dir, command.Args, command.Stdin)
	if cached {
		var compiled Compiled
		if note, text, ok := c.Cache.Get(key); ok && json.Unmarshal(note, &compiled) == nil {
			compiled.IR = text
			return compiled, nil
		}
	}
	return InScratch(func(scratch string) (compiled Compiled, err error) {
		rule, graph := filepath.Join(scratch, "user.d"), filepath.Join(scratch, "all.dot")
		command.Args = append(command.Args, "-MMD", "-MT", "unit", "-MF", rule, "-Xclang", "-dependency-dot", "-Xclang", graph)
		inputs := buildcache.Inputs{Folders: resolveAll(dir, append([]string{"."}, d.folders...))}
		if compiled.IR, err = c.Output(command); err != nil {
			return Compiled{}, err
		}
		ruleText, ruleErr := os.ReadFile(rule)
		graphText, graphErr := os.ReadFile(graph)
		if ruleErr != nil || graphErr != nil {
			return compiled, nil //nolint:nilerr // the user's flags have sent them elsewhere
		}
		user := resolveAll(dir, prerequisites(string(ruleText)))
		included, complete := includedFiles(string(graphText), dir, d.sysroot)
		compiled.UserFiles, compiled.SystemFiles = cleanAll(user), cleanAll(included)
		compiled.SystemFiles = slices.DeleteFunc(compiled.SystemFiles, func(path string) bool { return slices.Contains(compiled.UserFiles, path) })
		if note, err := json.Marshal(compiled); err == nil && cached && complete {
			inputs.Files = slices.Concat(user, included)
			c.Cache.Put(key, inputs, note, compiled.IR)
		}
		return compiled, nil
	})
}

// readsUntrackedFiles reports whether a flag makes clang read what it does not list as included.
func readsUntrackedFiles(flag string) bool {
	return strings.HasSuffix(flag, ".hmap") || matchesAny(flag, strings.Fields(
		"@* -M* -F* -iframework* -fmodule* -fprebuilt-module-path* -ivfsoverlay* -include-pch -fplugin* -fpass-plugin* -load -fprofile-* "+
			"-frandomize-layout-seed-file* -mlink-* -working-directory* --embed-dir*"))
}
