package toolchain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// A Unit is one source file of a compilation database.
type Unit struct {
	Dir   string   // where it is compiled
	File  string   // absolute, or relative to Dir
	Flags []string // those of its flags that say what the source means
}

// ParseDatabase reads a compile_commands.json. It skips files in other languages, such as assembly.
func ParseDatabase(text []byte) ([]Unit, error) {
	var entries []struct {
		Directory, File, Command string
		Arguments                []string
	}
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, fmt.Errorf("not a compilation database: %w", err)
	}
	var units []Unit
	for i, entry := range entries {
		words, err := entry.Arguments, error(nil)
		if len(words) == 0 {
			words, err = shlex.Split(entry.Command)
		}
		if err != nil || len(words) == 0 || entry.File == "" {
			return nil, fmt.Errorf("entry %d lacks a file or a well-formed command", i+1)
		}
		if CompilerFor(entry.File) != "" {
			units = append(units, Unit{entry.Directory, entry.File, meaningfulFlags(words[1:])})
		}
	}
	return units, nil
}

// meaningfulFlags keeps the flags that affect preprocessing, the language and the target. The rest
// may belong to another compiler, write files or load plugins.
func meaningfulFlags(words []string) []string {
	withValue := strings.Fields("-I -D -U -x -isystem -iquote -idirafter -include -imacros -isysroot --sysroot -target")
	prefixes := strings.Fields("-O -std= -stdlib= --target= -march= -mcpu= -mabi= -mavx -msse -mssse -mfma -mbmi -maes -mpclmul -mpopcnt -nostdinc")
	exact := strings.Fields("-m32 -m64 -ansi -pthread -fwrapv -fno-strict-overflow -fno-strict-aliasing -fsigned-char -funsigned-char " +
		"-fshort-enums -fshort-wchar -ffreestanding -fno-builtin -fexceptions -fno-exceptions -fno-rtti -fms-extensions -fblocks -fgnu89-inline")
	var kept []string
	for i := 0; i < len(words); i++ {
		word := words[i]
		begins := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
		switch {
		case slices.Contains(withValue, word) && i+1 < len(words):
			kept = append(kept, word, words[i+1])
			i++
		case begins("-X"), word == "-mllvm", word == "-include-pch":
			i++ // the next word is its value
		case slices.Contains(exact, word), slices.ContainsFunc(withValue, begins), slices.ContainsFunc(prefixes, begins):
			kept = append(kept, word)
		}
	}
	return kept
}
