package engine

import (
	"errors"
	"fmt"

	"scevscript/engine/internal/irtext"
)

// An InputError says where and why a module's text is not valid IR.
type InputError = irtext.Error

// ErrErased is wrapped by the error for a handle to something that an edit or a rollback removed.
var ErrErased = errors.New("no longer exists")

// ErrInternal is wrapped by the error that stands for a panic inside the engine or a callback.
var ErrInternal = errors.New("internal error")

// A NotFoundError reports a failed lookup by name.
type NotFoundError struct {
	In    string   // the module or function that was searched
	Kind  string   // "function", "block", "value" or "loop"
	Name  string   // what was asked for
	Known []string // the names that exist
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("%s has no %s called %q", e.In, e.Kind, e.Name)
}

func errZero(kind string) error { return fmt.Errorf("no %s was given", kind) }

// guard is deferred by every exported method that computes, so that no panic crosses the API.
func guard(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("%w: %v", ErrInternal, p)
	}
}
