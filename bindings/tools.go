package bindings

import (
	"fmt"
	"strings"

	"scevscript/bindings/internal/toolchain"
)

func declareTools(r *registry) {
	r.module("tools", "Installed programs, as far as the host permits: "+strings.Join(toolchain.Names(), ", ")+
		". Versioned names such as `opt-22` are found too, and a variable such as `SCEVSCRIPT_OPT` chooses one.")
	function1(r, "tools.find(name)", "The path of a tool, or None if it is missing or the script may not run it.",
		func(name string) (any, error) {
			if err := checkChoice("tool", name, toolchain.Names()); err != nil {
				return nil, err
			}
			path, _ := r.host.findTool(name)
			return orNone(path), nil
		})
	r.function(`tools.run(name, args = [], stdin = "", check = True)`,
		"Runs a tool without a shell, and returns a struct of its `status`, `stdout` and `stderr`. "+
			"With `check`, a status other than 0 is an error.", runToolBuiltin)
}

func runToolBuiltin(c *call) (any, error) {
	var command toolchain.Command
	stdin, check := "", true
	if err := c.unpack(&command.Tool, &command.Args, &stdin, &check); err != nil {
		return nil, err
	}
	command.Stdin = []byte(stdin)
	result, err := c.runCommand(command)
	if err == nil && check {
		err = result.Failure()
	}
	return fields{"status": result.Status, "stdout": string(result.Stdout), "stderr": string(result.Stderr)}, err
}

// findTool returns a tool's path, or an error that says why it cannot be run.
func (h *Host) findTool(name string) (string, error) {
	if err := checkChoice("tool", name, toolchain.Names()); err != nil {
		return "", err
	}
	if !h.options.RunTools {
		return "", fmt.Errorf("running %s is %w", name, ErrDenied)
	}
	return toolchain.Find(name)
}

// runCommand is the one way to run a tool. It is safe to call from several goroutines.
func (h *Host) runCommand(command toolchain.Command) (toolchain.Result, error) {
	if _, err := h.findTool(command.Tool); err != nil {
		return toolchain.Result{}, err
	}
	command.Dir = h.onDisk(command.Dir)
	return command.Run(h.context())
}

// runTool returns the output of a tool that must succeed.
func (h *Host) runTool(name string, stdin []byte, args ...string) ([]byte, error) {
	result, err := h.runCommand(toolchain.Command{Tool: name, Args: args, Stdin: stdin})
	if err != nil {
		return nil, err
	}
	return result.Stdout, result.Failure()
}
