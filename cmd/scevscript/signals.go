package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var errInterrupted = errors.New("interrupted")

// gracePeriod is how long interrupted work has to stop by itself. Some cannot: a read from a
// terminal, or one of Starlark's own builtins.
const gracePeriod = time.Second

// interruptibly runs work with a context that Ctrl-C cancels.
func interruptibly(work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	signals, finished := make(chan os.Signal, 1), make(chan struct{})
	defer close(finished)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	go func() {
		select {
		case <-finished:
			return
		case <-signals:
			cancel(errInterrupted)
		}
		select {
		case <-finished:
		case <-time.After(gracePeriod):
			os.Exit(report(errInterrupted))
		}
	}()
	return work(ctx)
}
