//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives p a process group, and returns the function that ends what is left of it.
func isolate(p *exec.Cmd) (end func()) {
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.Cancel = func() error { return syscall.Kill(-p.Process.Pid, syscall.SIGKILL) }
	return func() {
		if p.Process != nil {
			_ = p.Cancel() // usually nothing is left
		}
	}
}

func outcome(state *os.ProcessState) (status int, signal string) {
	if wait, _ := state.Sys().(syscall.WaitStatus); wait.Signaled() {
		return 128 + int(wait.Signal()), wait.Signal().String()
	}
	return state.ExitCode(), ""
}
