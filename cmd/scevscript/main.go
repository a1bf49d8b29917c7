// Command scevscript runs Starlark scripts over the loops in LLVM IR. See docs/cli.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"scevscript/bindings"
)

const usage = `usage: scevscript [flags] SCRIPT.star [ARG...]   run a script; what follows its name is the script's
       scevscript [flags] -e 'EXPR' [FILE...]    print one query, with FILE read as m
       scevscript [flags] -i [FILE...]           a REPL, with FILE read as m
       scevscript --list | --show NAME           list the bundled scripts, or print one
       scevscript --completion bash|zsh|fish     print a script for shell completion
       scevscript --version

flags:
  --sandbox       write no files, run no tools, and read only the working directory,
                  the script's directory and the paths on the command line
  --max-steps N   stop a script after N calls and loop turns; 0 for no limit (default 1000000000)

example:
  scevscript analyze.star kernel.c
`

const defaultMaxSteps = 1_000_000_000

// Exit statuses.
const (
	statusFailed = 1
	statusUsage  = 2
)

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) + "\nSee 'scevscript --help'." }

// A command is the parsed command line.
type command struct {
	mode     string // the flag that chose what to do, or "" to run a script
	operand  string // that flag's value
	conflict error  // set if a second such flag was given
	args     []string
	sandbox  bool
	maxSteps uint64
}

func main() {
	tuneCollector()
	exit(run(os.Args[1:]))
}

func run(args []string) error {
	c, err := parseCommand(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return show(usage)
	case err != nil:
		return usageError(err.Error())
	}
	switch c.mode {
	case "version":
		return show("scevscript " + version() + "\n")
	case "list":
		return show(listScripts())
	case "show":
		return showScript(c.operand)
	case "completion":
		return showCompletionScript(c.operand)
	case "complete":
		return show(completions(c.args))
	case "e", "i":
		return c.runSession()
	}
	return c.runScript()
}

func parseCommand(args []string) (*command, error) {
	c := &command{}
	set := c.flagSet()
	err := set.Parse(args)
	c.args = set.Args()
	if err != nil && c.isSession() && strings.HasPrefix(err.Error(), "flag provided but not defined") {
		c.args, err = args[len(args)-len(c.args)-1:], nil // the input flags begin there
	}
	if err = cmp.Or(err, c.conflict); err != nil {
		return nil, err
	}
	if c.mode != "" && c.mode != "complete" && !c.isSession() && len(c.args) > 0 {
		return nil, fmt.Errorf("unexpected argument %q", c.args[0])
	}
	return c, nil
}

func (c *command) isSession() bool { return c.mode == "e" || c.mode == "i" }

func (c *command) flagSet() *flag.FlagSet {
	set := flag.NewFlagSet("scevscript", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.BoolVar(&c.sandbox, "sandbox", false, "")
	set.Uint64Var(&c.maxSteps, "max-steps", defaultMaxSteps, "")
	choose := func(mode string) func(string) error {
		return func(operand string) error {
			if c.mode != "" {
				c.conflict = fmt.Errorf("-%s cannot be combined with -%s", mode, c.mode)
			}
			c.mode, c.operand = mode, operand
			return nil
		}
	}
	for _, mode := range []string{"e", "show", "completion"} {
		set.Func(mode, "", choose(mode))
	}
	for _, mode := range []string{"i", "list", "version", "complete"} {
		set.BoolFunc(mode, "", choose(mode))
	}
	return set
}

// newHost makes a host on the process's own streams, for a script with the given arguments.
func (c *command) newHost(scriptArgs []string) (*bindings.Host, error) {
	onTerminal := isTerminal(os.Stdout)
	options := bindings.Options{
		Args:  scriptArgs,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		MaxSteps:  c.maxSteps,
		ReadFiles: true, WriteFiles: !c.sandbox, RunTools: !c.sandbox, RunCommands: !c.sandbox,
		Color:      onTerminal && os.Getenv("NO_COLOR") == "",
		Unbuffered: onTerminal,
		Progress:   isTerminal(os.Stderr),
	}
	if err := configureCache(&options); err != nil {
		return nil, err
	}
	if c.sandbox {
		options.Roots = append([]string{"."}, c.args...)
		if c.mode == "" {
			options.Roots = append(options.Roots, filepath.Dir(c.args[0]))
		}
	}
	return bindings.New(options)
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (c *command) runScript() error {
	if len(c.args) == 0 {
		fmt.Fprint(os.Stderr, usage+"\nbundled scripts:\n"+listCommands())
		return &bindings.Error{Status: statusUsage}
	}
	script := c.args[0]
	if extensions := strings.Fields(".ll .bc .c .cc .cpp .h .hpp .rs .json .toml"); slices.Contains(extensions, filepath.Ext(script)) {
		return usageError(fmt.Sprintf("%s is not a script; try 'scevscript analyze.star %[1]s'", script))
	}
	host, err := c.newHost(c.args[1:])
	if err != nil {
		return err
	}
	return interruptibly(func(ctx context.Context) error { return host.Run(ctx, script) })
}

func (c *command) runSession() error {
	host, err := c.newHost(c.args)
	if err != nil {
		return err
	}
	var unread error // some of the files failed, and have been named
	if len(c.args) > 0 {
		unread = interruptibly(func(ctx context.Context) error {
			_, err := host.Eval(ctx, `m = load_file("bundled:lib/inputs.star").session_input()`)
			return err
		})
		var failure *bindings.Error
		if unread != nil && (!errors.As(unread, &failure) || failure.Message != "") || host.Exited() {
			return unread
		}
	}
	if c.mode == "i" {
		return cmp.Or(repl(host), unread)
	}
	err = interruptibly(func(ctx context.Context) error { return host.Query(ctx, c.operand) })
	if err != nil && len(c.args) == 0 && strings.HasSuffix(err.Error(), "undefined: m") {
		return usageError("the query uses m, but no FILE follows it")
	}
	return cmp.Or(err, unread)
}

func show(text string) error {
	_, err := os.Stdout.WriteString(text)
	return err
}

// report prints err, if there is one, and returns the exit status for it.
func report(err error) int {
	var failure *bindings.Error
	switch {
	case err == nil:
		return 0
	case !errors.As(err, &failure):
		failure = &bindings.Error{Message: err.Error(), Status: statusFailed}
	}
	switch {
	case failure.Backtrace != "":
		fmt.Fprintf(os.Stderr, "%sError: %s\n", failure.Backtrace, failure.Message)
	case failure.Message != "":
		fmt.Fprintf(os.Stderr, "scevscript: %s\n", failure.Message)
	}
	if errors.As(err, new(usageError)) {
		return statusUsage
	}
	return failure.Status
}
