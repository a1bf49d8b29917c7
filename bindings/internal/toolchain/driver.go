package toolchain

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A driver is what clang makes of a unit's flags. Most units of a project share one.
type driver struct {
	flags    []string // those of the project's that it accepts
	identity string   // all but the files that decides its output; empty if it failed
	folders  []string // where it looks for headers
	sysroot  string
	version  int // the major one, or 0
}

func (u Unit) tool() string {
	if u.Language == CPlusPlus {
		return "clang++"
	}
	return "clang"
}

func (c *Compiler) driverFor(u Unit) driver {
	if len(u.Flags) == 0 && c.Cache == nil && u.Language != CPlusPlus {
		return driver{}
	}
	ask, _ := c.drivers.LoadOrStore(fmt.Sprintf("%q %q %q %q", u.Dir, u.Language, u.Flags, u.Extra),
		sync.OnceValue(func() driver { return c.askDriver(u) }))
	return ask.(func() driver)()
}

// askDriver preprocesses an empty file, until clang refuses no more of the flags. Which flags are
// GCC's alone changes with each release of either, so clang is asked and no list is kept.
func (c *Compiler) askDriver(u Unit) driver {
	for flags := u.Flags; ; {
		d := driver{flags: slices.Concat(flags...)}
		args := slices.Concat(d.flags, u.Extra, []string{"-w", "-v", "-fno-color-diagnostics", "-E", "-o", os.DevNull, "-x", string(u.Language), "-"})
		result, err := c.Run(Command{Tool: u.tool(), Args: args, Dir: u.Dir})
		if err == nil && result.Status == 0 {
			d.describe(u.tool(), string(result.Stderr))
			return d
		}
		refused := refusedFlags(string(result.Stderr))
		kept := slices.DeleteFunc(slices.Clone(flags), func(words []string) bool {
			return slices.Contains(refused, words[0]) || words[0] == "-Xclang" && slices.Contains(refused, words[1])
		})
		if len(kept) == len(flags) {
			return d // compiling will say what is wrong
		}
		flags = kept
	}
}

var (
	unknownFlag  = regexp.MustCompile(`(?m)error: (?:unknown argument:?|unsupported option|invalid argument) '([^']+)'`)
	unknownValue = regexp.MustCompile(`(?m)error: unsupported argument '([^']+)' to option '-?([^']+)'`)
	unknownCPU   = regexp.MustCompile(`(?m)error: unknown target CPU '([^']+)'`)
	majorVersion = regexp.MustCompile(`clang version (\d+)`)
	sysrootFlag  = regexp.MustCompile(` -isysroot ("[^"]*"|\S+)`)
)

// refusedFlags reads clang's complaints. It leaves out the flags that choose the language or the
// target, without which another program would be analysed.
func refusedFlags(complaints string) []string {
	var flags []string
	for _, match := range unknownFlag.FindAllStringSubmatch(complaints, -1) {
		flags = append(flags, match[1])
	}
	for _, match := range unknownValue.FindAllStringSubmatch(complaints, -1) {
		flags = append(flags, "-"+match[2]+match[1])
	}
	for _, match := range unknownCPU.FindAllStringSubmatch(complaints, -1) {
		flags = append(flags, "-mtune="+match[1])
	}
	essential := strings.Fields("-std=* -march=* -mcpu=* -mabi=* --target=* -fopenmp*")
	return slices.DeleteFunc(flags, func(flag string) bool { return matchesAny(flag, essential) })
}

// describe reads the output of -v. That holds the version, the front end's own command, with
// configuration files, the environment and -march=native resolved, and the search path.
func (d *driver) describe(tool, verbose string) {
	if match := majorVersion.FindStringSubmatch(verbose); match != nil {
		d.version, _ = strconv.Atoi(match[1])
	}
	path, _ := Find(tool) // it has just run
	info, err := os.Stat(path)
	_, list, found := strings.Cut(verbose, `#include "..." search starts here:`)
	if err != nil || !found {
		return
	}
	d.identity = fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano(), verbose)
	for line := range strings.Lines(list) {
		if folder, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), " "); ok {
			d.folders = append(d.folders, folder)
		}
	}
	if match := sysrootFlag.FindStringSubmatch(verbose); match != nil {
		d.sysroot = strings.Trim(match[1], `"`)
	}
}
