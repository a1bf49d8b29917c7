package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Build compiles a unit of C or C++ as its project does, LLVM's passes included, with more flags.
func (c *Compiler) Build(u Unit, flags []string) (Result, error) {
	args := slices.Concat([]string{defaultLevel}, c.driverFor(u).flags, u.Extra,
		[]string{"-Wno-everything", "-gline-tables-only", "-x", string(u.Language)}, flags, []string{u.operand()})
	result, err := c.Run(Command{Tool: u.tool(), Dir: u.Dir, Args: args})
	if err == nil {
		err = result.Failure()
	}
	return result, err
}

// Level returns the unit's optimisation level, such as "-O2".
func (u Unit) Level() string {
	return levelOf(slices.Concat([]string{defaultLevel}, slices.Concat(u.Flags...), u.Extra))
}

// A Remark is an entry of clang's optimisation record.
type Remark struct {
	Kind                 string // "passed", "missed" or "analysis"
	Pass, Name, Function string
	Path                 string // empty if it has no place
	Line, Column         int
	Message              string
}

// Remarks builds a unit, and returns what the passes that match a regular expression say of it.
func (c *Compiler) Remarks(u Unit, passes string) ([]Remark, error) {
	// Otherwise clang cuts from an absolute path the folders that it shares with the build's, and the record lacks those.
	result, err := c.Build(u, []string{"-c", "-emit-llvm", "-o", os.DevNull, "-fdebug-compilation-dir=.",
		"-fsave-optimization-record=yaml", "-foptimization-record-file=-", "-foptimization-record-passes=" + passes})
	if err != nil {
		return nil, err
	}
	return parseRemarks(result.Stdout, absolute(Resolve(c.Base, u.Dir)))
}

func parseRemarks(record []byte, dir string) (remarks []Remark, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(record)); ; {
		var document yaml.Node
		var entry struct {
			Pass     string `yaml:"Pass"`
			Name     string `yaml:"Name"`
			Function string `yaml:"Function"`
			Place    struct {
				File   string `yaml:"File"`
				Line   int    `yaml:"Line"`
				Column int    `yaml:"Column"`
			} `yaml:"DebugLoc"`
			Args []map[string]yaml.Node `yaml:"Args"`
		}
		if err = decoder.Decode(&document); errors.Is(err, io.EOF) {
			return remarks, nil
		} else if err == nil {
			err = document.Decode(&entry)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read clang's optimisation record: %w", err)
		}
		remark := Remark{Kind: "analysis", Pass: entry.Pass, Name: entry.Name, Function: entry.Function, Line: entry.Place.Line, Column: entry.Place.Column}
		if tag := document.Content[0].Tag; tag == "!Passed" || tag == "!Missed" {
			remark.Kind = strings.ToLower(tag[1:])
		}
		if entry.Place.File != "" {
			remark.Path = Resolve(dir, entry.Place.File)
		}
		for _, argument := range entry.Args { // each has one piece of the message, and perhaps a place
			for _, piece := range argument {
				remark.Message += piece.Value
			}
		}
		remarks = append(remarks, remark)
	}
}
