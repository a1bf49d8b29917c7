package bindings

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"go.starlark.net/starlark"
)

// An option describes one flag or positional argument of a script.
type option struct {
	kind               optionKind
	name, help         string
	short, placeholder string
	fallback           starlark.Value
	choices            []string
	many, required     bool
}

type optionKind string

const (
	argumentOption optionKind = "arg"
	boolOption     optionKind = "bool"
	stringOption   optionKind = "string"
	intOption      optionKind = "int"
	floatOption    optionKind = "float"
	listOption     optionKind = "list"
)

func declareFlags(r *registry) {
	r.module("flags", "A script's command line. Flags take one dash or two, and may come before or after other arguments.")
	handle[*option](r, "option", "A flag or argument, for `flags.parse`.")
	r.function(`flags.parse(about, options, example = "", args = argv)`,
		"Returns a struct with an attribute for each option, dashes turned to underscores. `--help` prints the usage and ends "+
			"the script; a wrong command line ends it with status 2.", parseFlags)
	r.function(`flags.arg(name, help, many = False, required = True, placeholder = "")`,
		"A positional argument; with `many`, a list of all that remain.", newArgument)
	r.function(`flags.bool(name, help, short = "")`, "A flag that is True when given.", newBoolFlag)
	const params = `(name, help, default = None, short = "", placeholder = "", choices = [], required = False)`
	r.function("flags.string"+params, "A flag with a string value.", newValueFlag(stringOption))
	r.function("flags.int"+params, "A flag with an integer value.", newValueFlag(intOption))
	r.function("flags.float"+params, "A flag with a numeric value.", newValueFlag(floatOption))
	r.function("flags.list"+params, "A flag that may be repeated, and gives the list of its values.", newValueFlag(listOption))
	function1(r, "flags.split(text)", "Splits a string into words as a shell would, minding quotes.", splitWords)
	function1(r, "flags.error(message)", "Ends the script as wrongly used, with status 2.",
		func(message string) (any, error) { return nil, r.host.usageError(message) })
}

func splitWords(text string) ([]string, error) {
	words, err := shellquote.Split(text)
	if err != nil {
		return nil, fmt.Errorf("%q has an unclosed quote or ends in a backslash", text)
	}
	return words, nil
}

func newArgument(c *call) (any, error) {
	o := &option{kind: argumentOption, required: true}
	return o, c.unpack(&o.name, &o.help, &o.many, &o.required, &o.placeholder)
}

func newBoolFlag(c *call) (any, error) {
	o := &option{kind: boolOption, fallback: starlark.False}
	return o, c.unpack(&o.name, &o.help, &o.short)
}

func newValueFlag(kind optionKind) func(*call) (any, error) {
	return func(c *call) (any, error) {
		o := &option{kind: kind, many: kind == listOption}
		return o, c.unpack(&o.name, &o.help, &o.fallback, &o.short, &o.placeholder, &o.choices, &o.required)
	}
}

// A commandLine is a script's options, and the words given for each.
type commandLine struct {
	script, about, example string
	options                []*option
	given                  map[*option][]string
}

func parseFlags(c *call) (any, error) {
	line := commandLine{script: filepath.Base(c.script), given: map[*option][]string{}}
	args := c.options.Args
	if err := c.unpack(&line.about, &line.options, &line.example, &args); err != nil {
		return nil, err
	}
	set, err := line.flagSet()
	if err != nil {
		return nil, err
	}
	var values fields
	if err = line.scan(set, args); err == nil {
		values, err = line.values()
	}
	switch {
	case err == nil:
		return values, nil
	case errors.Is(err, flag.ErrHelp):
		c.write(line.usage())
		c.exited = true
		return nil, &exitRequest{}
	case len(args) == 0:
		return nil, &exitRequest{2, err.Error() + "\n\n" + strings.TrimSuffix(line.usage(), "\n")}
	}
	return nil, c.usageError(err.Error())
}

func (l *commandLine) flagSet() (*flag.FlagSet, error) {
	set := flag.NewFlagSet(l.script, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.Usage = func() {}
	for _, o := range l.options {
		if o.kind == argumentOption {
			continue
		}
		define, names := set.Func, []string{o.name}
		if o.kind == boolOption {
			define = set.BoolFunc
		}
		if o.short != "" {
			names = append(names, o.short)
		}
		for _, name := range names {
			if name == "" || name[0] == '-' || strings.Contains(name, "=") || set.Lookup(name) != nil {
				return nil, fmt.Errorf("%q is not a valid flag name, or is declared twice", name)
			}
			define(name, o.help, func(word string) error {
				l.given[o] = append(l.given[o], word)
				return nil
			})
		}
	}
	return set, nil
}

// scan sorts args among the options. The flag package stops at the first positional argument, so
// it is restarted after each.
func (l *commandLine) scan(set *flag.FlagSet, args []string) error {
	var positional []string
	for len(args) > 0 {
		if err := set.Parse(args); err != nil {
			return rewordFlagError(set, err)
		}
		rest := set.Args()
		take := min(1, len(rest))
		if used := len(args) - len(rest); used > 0 && args[used-1] == "--" {
			take = len(rest)
		}
		positional, args = append(positional, rest[:take]...), rest[take:]
	}
	for _, o := range l.options {
		if o.kind == argumentOption && len(positional) > 0 {
			take := 1
			if o.many {
				take = len(positional)
			}
			l.given[o], positional = positional[:take], positional[take:]
		}
	}
	if len(positional) > 0 {
		return fmt.Errorf("unexpected argument %q", positional[0])
	}
	return nil
}

func rewordFlagError(set *flag.FlagSet, err error) error {
	if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok {
		var known []string
		set.VisitAll(func(f *flag.Flag) { known = append(known, dashed(f.Name)) })
		return errors.New("unknown flag " + dashed(name) + suggest(dashed(name), known))
	}
	if name, ok := strings.CutPrefix(err.Error(), "flag needs an argument: -"); ok {
		return errors.New(dashed(name) + " needs a value")
	}
	return err
}

func (l *commandLine) values() (fields, error) {
	values := fields{}
	for _, o := range l.options {
		value, err := o.value(l.given[o])
		if err != nil {
			return nil, err
		}
		values[strings.ReplaceAll(o.name, "-", "_")] = value
	}
	return values, nil
}

func (o *option) value(words []string) (any, error) {
	for _, word := range words {
		if len(o.choices) == 0 {
			break
		}
		if err := checkChoice(o.name, word, o.choices); err != nil {
			return nil, err
		}
	}
	switch {
	case len(words) == 0 && o.required:
		return nil, errors.New("missing " + o.synopsis())
	case len(words) == 0 && (o.fallback != nil || !o.many):
		return o.fallback, nil
	case o.many:
		return words, nil
	}
	word := words[len(words)-1]
	value, wanted, err := any(word), "", error(nil)
	switch o.kind {
	case boolOption:
		wanted = "true or false"
		value, err = strconv.ParseBool(word)
	case intOption:
		wanted = "an integer"
		value, err = strconv.ParseInt(word, 10, 64)
	case floatOption:
		wanted = "a number"
		value, err = strconv.ParseFloat(word, 64)
	}
	if err != nil {
		return nil, fmt.Errorf("%s takes %s, not %q", dashed(o.name), wanted, word)
	}
	return value, nil
}
