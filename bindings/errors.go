package bindings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"

	"scevscript/engine"
)

// ErrStepLimit is wrapped by the error of a run that exceeded [Options.MaxSteps].
var ErrStepLimit = errors.New("the script ran past the limit")

// ErrDenied is wrapped by the error of a builtin that the host's [Options] do not permit.
var ErrDenied = errors.New("not permitted in this sandbox")

// An Error is how a run failed.
type Error struct {
	// Message is the cause. It is empty if the script has already said all there is to say.
	Message string
	// Backtrace lists the calls that led to the failure, outermost first. It is empty when they all
	// lie in bundled scripts, where the fault is in the input and not in the script.
	Backtrace string
	// Status is the exit status for a command: 1 for failure, 2 for wrong usage, or what the script
	// passed to exit.
	Status int
	cause  error
}

func (e *Error) Error() string {
	if e.Message == "" {
		return fmt.Sprintf("exit status %d", e.Status)
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.cause }

// An exitRequest unwinds the script. It is not a fault in it, so it gets no backtrace.
type exitRequest struct {
	status  int
	message string
}

func (e *exitRequest) Error() string { return e.message }

// usageError ends the run with status 2.
func (h *Host) usageError(message string) error {
	return &exitRequest{2, fmt.Sprintf("%s\nSee 'scevscript %s --help'.", message, h.script)}
}

// outcome turns the way a run ended into its result. stopped is why it was cancelled, if it was.
func (h *Host) outcome(err, stopped error) error {
	var exit *exitRequest
	switch {
	case stopped != nil:
		return &Error{Message: stopped.Error(), Backtrace: backtrace(err), Status: 1, cause: stopped}
	case errors.As(err, &exit) && exit.status != 0:
		return &Error{Message: exit.message, Status: exit.status}
	case err != nil && exit == nil:
		return &Error{Message: h.explain(err), Backtrace: backtrace(err), Status: 1, cause: err}
	case h.failed:
		return &Error{Status: 1}
	}
	return nil
}

// explain gives an error's message, with every fault that the resolver found.
func (h *Host) explain(err error) string {
	var faults resolve.ErrorList
	if !errors.As(err, &faults) {
		return strings.TrimPrefix(err.Error(), "fail: ")
	}
	lines := make([]string, 0, len(faults))
	for _, fault := range faults[:min(len(faults), maxFrames)] {
		line := fault.Error()
		// The resolver's own suggestions leave out predeclared and universal names.
		if name, ok := strings.CutPrefix(fault.Msg, "undefined: "); ok && !strings.Contains(name, " ") {
			line += suggest(name, h.visibleNames())
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (h *Host) visibleNames() []string {
	return slices.Concat(h.session.Keys(), starlark.Universe.Keys())
}

// backtrace formats the deepest call stack in err, which is that of a callback or a loaded file
// if one failed.
func backtrace(err error) string {
	var stack starlark.CallStack
	for eval := (*starlark.EvalError)(nil); errors.As(err, &eval); err = eval.Unwrap() {
		stack = eval.CallStack
	}
	inUserScript := func(f starlark.CallFrame) bool {
		return f.Pos.Line > 0 && !isBundled(f.Pos.Filename()) && f.Pos.Filename() != queryFile
	}
	if !slices.ContainsFunc(stack, inUserScript) {
		return ""
	}
	var b strings.Builder
	b.WriteString("Traceback (most recent call last):\n")
	for i, frame := range stack {
		switch hidden := len(stack) - maxFrames; {
		case hidden > 0 && i == maxFrames/2:
			fmt.Fprintf(&b, "  ... %s ...\n", plural(hidden, "more call"))
		case hidden > 0 && i > maxFrames/2 && i < maxFrames/2+hidden:
		case frame.Pos.Line > 0:
			fmt.Fprintf(&b, "  %s: in %s\n", frame.Pos, frame.Name)
		default:
			fmt.Fprintf(&b, "  in %s\n", frame.Name)
		}
	}
	return b.String()
}

// suggest returns " (did you mean x?)" for the nearest of names, or "" if none is near.
func suggest(name string, names []string) string {
	best, bestDistance := "", min(len(name)/2, 3)+1
	for _, candidate := range names {
		if len(name) > len(candidate)+bestDistance {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return " (did you mean " + best + "?)"
}

// withSuggestion adds the nearest name to a failed lookup, unless an inner builtin has.
func withSuggestion(err error) error {
	var missing *engine.NotFoundError
	var nested *starlark.EvalError
	if !errors.As(err, &missing) || errors.As(err, &nested) {
		return err
	}
	return fmt.Errorf("%w%s", err, suggest(missing.Name, missing.Known))
}

// withoutPath strips the operation and path from a file error, for a caller that names the file
// as the user did.
func withoutPath(err error) error {
	var pathError *fs.PathError
	var linkError *os.LinkError
	switch {
	case errors.As(err, &pathError):
		return pathError.Err
	case errors.As(err, &linkError):
		return linkError.Err
	}
	return err
}
