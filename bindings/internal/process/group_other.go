//go:build !unix

package process

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) (end func()) { return func() {} }

func outcome(state *os.ProcessState) (status int, signal string) { return state.ExitCode(), "" }
