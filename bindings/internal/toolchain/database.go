package toolchain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type databaseEntry struct {
	Directory, File, Command string
	Arguments                []string
}

// ParseDatabase reads a compile_commands.json that lies in folder. It returns one unit for each C or
// C++ file, from the first entry that builds it, and an error for each entry that it cannot use.
func ParseDatabase(text []byte, folder string, read ReadFunc) (units []Unit, faults []error) {
	var entries []databaseEntry
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, []error{describeJSONFault(text, err)}
	}
	seen := map[string]bool{}
	for i, entry := range entries {
		unit, err := entry.unit(folder, read)
		if err != nil {
			faults = append(faults, fmt.Errorf("entry %d: %w", i+1, err))
		} else if path := absolute(unit.Path()); unit.Language != "" && !seen[path] {
			seen[path] = true
			units = append(units, unit)
		}
	}
	if len(units) == 0 && len(faults) == 0 {
		return nil, []error{errors.New("it lists no C or C++ file")}
	}
	return units, faults
}

func describeJSONFault(text []byte, err error) error {
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	offset := int64(len(text))
	if errors.As(err, &syntax) {
		offset = syntax.Offset
	} else if errors.As(err, &mismatch) {
		offset, err = mismatch.Offset, fmt.Errorf("unexpected %s; it must be a list of objects with directory, file and command", mismatch.Value)
	}
	before := text[:max(offset-1, 0)]
	line, column := 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')
	return fmt.Errorf("line %d, column %d: not a compilation database: %w", line, column, err)
}

func (e databaseEntry) unit(folder string, read ReadFunc) (Unit, error) {
	if e.File == "" {
		return Unit{}, errors.New(`it has no "file"`)
	}
	unit := Unit{Dir: Resolve(folder, e.Directory), File: e.File}
	inDir := func(path string) ([]byte, error) { return read(Resolve(unit.Dir, path)) }
	line, err := e.commandLine(inDir)
	if err == nil && !isCMakeHeader(e.File) {
		unit.Language = line.Language(e.File)
	}
	if unit.Language != "" {
		unit.Flags, err = line.programFlags(inDir)
	}
	if err != nil {
		return Unit{}, fmt.Errorf("%s: %w", e.File, err)
	}
	return unit, nil
}

func (e databaseEntry) commandLine(read ReadFunc) (CommandLine, error) {
	words, err := e.Arguments, error(nil)
	if len(words) == 0 {
		// The entry and its command may spell the start of the path differently.
		shared := e.File
		if !strings.Contains(e.Command, shared) {
			shared = filepath.Base(shared)
		}
		words, err = SplitCommand(e.Command, shared)
	}
	switch {
	case err != nil:
		return CommandLine{}, err
	case len(words) == 0:
		return CommandLine{}, errors.New(`it has no "command" and no "arguments"`)
	}
	return ParseCommand(words, read)
}

// These flags of GCC change what the source means, and clang has nothing like them.
var beyondClang = strings.Fields("-fsso-struct=* -funsigned-bitfields -fno-signed-bitfields -fsingle-precision-constant -mint8 " +
	"-mstructure-size-boundary=* -malign-int")

// programFlags returns the flags, one argument in each, with which clang sees the program that the command builds.
func (l CommandLine) programFlags(read ReadFunc) ([][]string, error) {
	if name := programName(l.Compiler); name == "cl" || strings.HasPrefix(name, "clang-cl") {
		return nil, fmt.Errorf("%s takes MSVC's flags, and only GCC's and clang's are understood", name)
	}
	flags := append([][]string{{"-O0"}}, l.targetFlags()...)
	for _, argument := range l.Arguments {
		switch {
		case matchesAny(argument.Words[0], beyondClang):
			return nil, fmt.Errorf("%s changes the program, and clang cannot follow it", argument.Words[0])
		case argument.Role == RoleProgram:
			flags = append(flags, l.withoutPrecompiledHeader(argument.Words, read))
		}
	}
	return slices.DeleteFunc(flags, func(words []string) bool { return words == nil }), nil
}

func (l CommandLine) targetFlags() [][]string {
	target := l.Target()
	if target == "" {
		return nil
	}
	flags := [][]string{{"--target=" + target}}
	if filepath.IsAbs(l.Compiler) { // a toolchain keeps its C library beside its programs
		flags = append(flags, []string{"-idirafter", filepath.Join(filepath.Dir(l.Compiler), "..", target, "include")})
	}
	if strings.Contains(target, "none-eabi") && !strings.Contains(programName(l.Compiler), "clang") {
		flags = append(flags, []string{"-fshort-enums"}) // GCC's default there, and not clang's
	}
	return flags
}

// withoutPrecompiledHeader makes an argument include a header's text. The precompiled form may not be
// built yet, or be another compiler's, and clang's driver would look for one after a plain -include.
func (l CommandLine) withoutPrecompiledHeader(words []string, read ReadFunc) (flags []string) {
	flag, header := words[0], words[len(words)-1]
	if flag == "-Xclang" {
		flag = words[1]
	}
	switch flag {
	case "-include-pch":
		if header = strings.TrimSuffix(header, filepath.Ext(header)); slices.Contains(l.Words(RoleProgram), header) {
			return nil // CMake includes the text as well
		}
	case "-include", "--include":
	default:
		return words
	}
	for _, header := range headersIn(header, read) {
		flags = append(flags, "-Xclang", "-include", "-Xclang", header)
	}
	return flags
}

// isCMakeHeader reports whether path is the header that CMake writes to be precompiled, or its empty source.
func isCMakeHeader(path string) bool { return strings.HasPrefix(filepath.Base(path), "cmake_pch.") }

var inclusion = regexp.MustCompile(`(?m)^#include ["<](.*)[">]`)

// headersIn looks through CMake's header, whose pragma would make all that it includes the system's.
func headersIn(header string, read ReadFunc) (headers []string) {
	if isCMakeHeader(header) {
		text, _ := read(header) // clang will report it
		for _, match := range inclusion.FindAllSubmatch(text, -1) {
			headers = append(headers, string(match[1]))
		}
	}
	if headers == nil {
		return []string{header}
	}
	return headers
}
