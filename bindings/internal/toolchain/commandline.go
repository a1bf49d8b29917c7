package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// A CommandLine is one command of a C or C++ compiler that takes GCC's flags.
type CommandLine struct {
	Compiler  string // as written, without launchers such as ccache
	Arguments []Argument
}

// An Argument is a file, or a flag with its value.
type Argument struct {
	Role  Role
	Words []string
}

// A ReadFunc reads a response file as UTF-8, by the name that the command gives it.
type ReadFunc func(path string) ([]byte, error)

// Response files that name one another must not multiply without end.
const (
	maxResponseFiles = 256
	maxCommandWords  = 1 << 20
)

// ParseCommand expands a command's response files and sorts its arguments by role.
func ParseCommand(words []string, read ReadFunc) (CommandLine, error) {
	words = withoutLaunchers(words)
	if len(words) == 0 {
		return CommandLine{}, errors.New("the command names no compiler")
	}
	line := CommandLine{Compiler: words[0]}
	words, err := expandResponses(words[1:], read)
	words = splitPreprocessorFlags(words)
	forcedLanguage := false
	for len(words) > 0 {
		n := argumentLength(words)
		argument := Argument{roleOf(words[:n]), words[:n:n]}
		if argument.Role == RoleLanguage {
			forcedLanguage = argument.language() != "none"
		} else if argument.Role == RoleInput && (forcedLanguage || LanguageOf(words[0]) != "") {
			argument.Role = RoleSource
		}
		line.Arguments, words = append(line.Arguments, argument), words[n:]
	}
	return line, err
}

// language returns the value of -x, whether it is joined to it or follows it.
func (a Argument) language() string { return strings.TrimPrefix(a.Words[len(a.Words)-1], "-x") }

// splitPreprocessorFlags gives -Wp, one flag at a time, since it may mix macros with output.
func splitPreprocessorFlags(words []string) (split []string) {
	for i, word := range words {
		if !strings.HasPrefix(word, "-Wp,-") || i > 0 && takesValue(words[i-1]) {
			split = append(split, word)
			continue
		}
		for flag := range strings.SplitSeq(word[len("-Wp,-"):], ",-") {
			split = append(split, "-Wp,-"+flag)
		}
	}
	return split
}

// programName is the name of a program without its folder, on any system.
func programName(path string) string {
	return strings.TrimSuffix(strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]), ".exe")
}

func withoutLaunchers(words []string) []string {
	launchers := []string{"ccache", "sccache", "buildcache", "distcc", "icecc", "env", "xcrun"}
	for len(words) > 1 && !strings.HasPrefix(words[1], "-") {
		variable, _, assigns := strings.Cut(words[0], "=")
		switch name := programName(words[0]); {
		case name == "scevscript" && slices.Contains(words, "--"):
			words = words[slices.Index(words, "--")+1:]
		case slices.Contains(launchers, name), assigns && !strings.Contains(variable, "/"):
			words = words[1:]
		default:
			return words
		}
	}
	return words
}

func expandResponses(words []string, read ReadFunc) ([]string, error) {
	words = slices.Clone(words)
	for i, files := 0, 0; i < len(words); {
		path, ok := strings.CutPrefix(words[i], "@")
		if !ok || i > 0 && takesValue(words[i-1]) { // as in -rpath @loader_path
			i++
			continue
		}
		if files++; files > maxResponseFiles || len(words) > maxCommandWords {
			return nil, fmt.Errorf("%s: past the limit of %d response files or %d words; does one name itself?", path, maxResponseFiles, maxCommandWords)
		}
		text, err := read(path)
		if errors.Is(err, fs.ErrNotExist) && filepath.Ext(path) == ".modmap" {
			err = nil // CMake writes it during the build, and it is empty unless the file imports modules
		}
		if err != nil {
			return nil, fmt.Errorf("response file %w", err)
		}
		inner, err := SplitCommand(string(text), "")
		if err != nil {
			return nil, fmt.Errorf("response file %s: %w", path, err)
		}
		words = slices.Replace(words, i, i+1, inner...)
	}
	return words, nil
}

// SplitCommand splits a command into words as a shell would. Some writers quote only with double
// quotes, so apostrophes are taken as letters if they do not pair up, or if only then one of the
// words ends in file.
func SplitCommand(command, file string) ([]string, error) {
	command = strings.ReplaceAll(command, "\r\n", "\n")
	words, err := shellquote.Split(command)
	namesFile := func(words []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, file) })
	}
	if err == nil && (file == "" || namesFile(words)) {
		return words, nil
	}
	const standIn = "\x00" // no argument can hold it
	literal, literalErr := shellquote.Split(strings.ReplaceAll(command, "'", standIn))
	for i := range literal {
		literal[i] = strings.ReplaceAll(literal[i], standIn, "'")
	}
	switch {
	case literalErr == nil && (err != nil || namesFile(literal)):
		return literal, nil //nolint:nilerr // an apostrophe that opens no quote is part of a path
	case err != nil:
		return nil, errors.New("a quote is not closed, or the text ends in a backslash")
	}
	return words, nil
}

// Target returns the triple that a cross compiler's name begins with, or "".
func (l CommandLine) Target() string {
	name := programName(l.Compiler)
	if name == "emcc" || name == "em++" {
		return "wasm32-unknown-emscripten"
	}
	if match := crossCompiler.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return ""
}

// A prefix of one word, as in musl-gcc, is the name of a wrapper unless it is a known processor.
var crossCompiler = regexp.MustCompile(`^(avr|msp430|\w+-[\w.-]+?)-(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\d.]+)?(?:-posix|-win32)?$`)

// Language returns the language in which the command compiles file, or "" for one that is neither C
// nor C++.
func (l CommandLine) Language(file string) Language {
	forced := "none"
	for _, argument := range l.Arguments {
		if argument.Role == RoleLanguage {
			forced = argument.language()
		} else if argument.Role == RoleSource && filepath.Base(argument.Words[0]) == filepath.Base(file) {
			break
		}
	}
	language := LanguageOf(file)
	switch forced = strings.TrimSuffix(forced, "-header"); {
	case forced == "c", forced == "c++":
		return Language(forced)
	case forced != "none", language == "", language == Rust:
		return ""
	case strings.Contains(programName(l.Compiler), "++"), slices.Contains(l.Words(RoleProgram), "--driver-mode=g++"):
		return CPlusPlus
	case language == COrCPlusPlus:
		return C
	}
	return language
}

// Words returns the words of the arguments that have a role, in order.
func (l CommandLine) Words(role Role) []string {
	var words []string
	for _, argument := range l.Arguments {
		if argument.Role == role {
			words = append(words, argument.Words...)
		}
	}
	return words
}
