package bindings

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"scevscript/bindings/internal/process"
)

// A command is a program that a script has described and may run.
type command struct {
	words       []string
	directory   string
	environment map[string]string
	stdin       string
	inherit     []string
	timeout     float64
	keep        int
}

func (c *command) String() string { return shellWords(c.words) }

func declareProcess(r *registry) {
	r.module("process", "Any program, if the host permits it: builds, compilers by path, and what they make.")
	r.function(`process.command(words, directory = None, environment = {}, stdin = "", inherit = [], timeout = None, keep = None)`,
		"Describes a run of a program, without a shell. `inherit` names those of `stdin`, `stdout` and `stderr` that are the script's "+
			"own. Of each other stream the first `keep` bytes are kept, and a checksum of the rest. After `timeout` seconds the "+
			"program is ended, with all that it started.", newCommand)
	r.function("process.run_all(commands, doing = None)",
		"Runs commands on all cores, and returns their results in order. `doing` is the text of a progress bar.", runAll)
	function1(r, "process.quote(words)", "The words as one line that a shell reads back as they are.",
		func(words []string) (string, error) { return shellWords(words), nil })
	r.function("process.executable()", "The path of the running program.", func(c *call) (any, error) {
		if err := errors.Join(c.unpack(), c.mayRunCommands()); err != nil {
			return nil, err
		}
		return os.Executable()
	})
	r.variable("process.cores", "How many commands `process.run_all` runs at once.", func() any { return runtime.GOMAXPROCS(0) })
	r.variable("process.on_terminal", "Whether standard error is a terminal.", func() any { return r.host.options.Progress })

	handle[*command](r, "command", "A program to run. It prints as a shell would take it.")
	method0(r, "run()", "Runs it, and returns a struct: its `status`, the `signal` that ended it or None, whether it `timed_out`, its "+
		"`stdout` and `stderr`, and the `seconds` and `cpu_seconds` that it took.", func(c *command) (any, error) {
		if err := r.host.mayRunCommands(); err != nil {
			return nil, err
		}
		if len(c.inherit) > 0 {
			r.host.clearProgress()
			r.host.flush()
		}
		return r.host.runProgram(c)
	})
}

func (h *Host) mayRunCommands() error {
	if !h.options.RunCommands {
		return fmt.Errorf("running programs is %w", ErrDenied)
	}
	return nil
}

func newCommand(c *call) (any, error) {
	made := &command{keep: maxFileBytes}
	if err := c.unpack(&made.words, &made.directory, &made.environment, &made.stdin, &made.inherit, &made.timeout, &made.keep); err != nil {
		return nil, err
	}
	switch {
	case len(made.words) == 0:
		return nil, errors.New("a command needs a program")
	case !(0 <= made.timeout && made.timeout < maxTimeoutSeconds) || made.keep < 0:
		return nil, fmt.Errorf("timeout must be from 0 to %d seconds, and keep must not be negative", maxTimeoutSeconds)
	}
	for _, name := range made.inherit {
		if err := checkChoice("stream", name, []string{"stdin", "stdout", "stderr"}); err != nil {
			return nil, err
		}
	}
	return made, nil
}

const maxTimeoutSeconds = 1_000_000_000 // a time.Duration holds little more

// runProgram is safe to call from several goroutines, for commands that inherit no stream.
func (h *Host) runProgram(c *command) (fields, error) {
	run := process.Command{
		Words: c.words, Dir: h.onDisk(c.directory), Timeout: time.Duration(c.timeout * float64(time.Second)), Keep: c.keep,
	}
	for _, name := range slices.Sorted(maps.Keys(c.environment)) {
		run.Environment = append(run.Environment, name+"="+c.environment[name])
	}
	if slices.Contains(c.inherit, "stdin") {
		run.Stdin = h.options.Stdin
	} else if c.stdin != "" {
		run.Stdin = strings.NewReader(c.stdin)
	}
	if slices.Contains(c.inherit, "stdout") {
		run.Stdout = h.options.Stdout
	}
	if slices.Contains(c.inherit, "stderr") {
		run.Stderr = h.options.Stderr
	}
	r, err := run.Run(h.context())
	return fields{
		"status": r.Status, "signal": orNone(r.Signal), "timed_out": r.TimedOut, "stdout": r.Stdout, "stderr": r.Stderr,
		"seconds": r.Wall.Seconds(), "cpu_seconds": r.CPU.Seconds(),
	}, err
}

func runAll(c *call) (any, error) {
	var commands []*command
	var doing string
	if err := errors.Join(c.unpack(&commands, &doing), c.mayRunCommands()); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(commands, func(each *command) bool { return len(each.inherit) > 0 }) {
		return nil, errors.New("commands that run together cannot share the script's streams")
	}
	results, waiting, ended := make([]fields, len(commands)), make(chan int, len(commands)), make(chan error)
	for i := range commands {
		waiting <- i
	}
	close(waiting)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for i := range waiting {
				var err error
				results[i], err = c.runProgram(commands[i])
				ended <- err
			}
		}()
	}
	var first error
	for done := range commands {
		if doing != "" {
			c.showProgress(doing, done, len(commands))
		}
		if err := <-ended; first == nil {
			first = err
		}
	}
	return results, first
}

func shellWords(words []string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./,:@"
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
