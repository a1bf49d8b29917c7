package passes

import (
	"fmt"
	"maps"
	"slices"
)

// An Option is a switch or a number by which a pass can be configured.
type Option struct {
	Name    string
	Default any // a bool or an int
	Doc     string
}

// Options are what a pass's constructor reads its settings from. By reading one it also declares it,
// so that pipelines, scripts and the reference know it without being told. The zero value gives the defaults.
type Options struct {
	Given    map[string]any
	Declared []Option
	err      error
}

// Bool declares a switch, and returns its setting.
func (o *Options) Bool(name string, otherwise bool, doc string) bool {
	return read(o, name, otherwise, doc, "true or false")
}

// Int declares a number that is not negative, and returns its setting.
func (o *Options) Int(name string, otherwise int, doc string) int {
	n := read(o, name, otherwise, doc, "a number")
	if n < 0 {
		o.err = fmt.Errorf("%s must not be negative, but is %d", name, n)
	}
	return n
}

func read[T any](o *Options, name string, otherwise T, doc, want string) T {
	o.Declared = append(o.Declared, Option{name, otherwise, doc})
	given, isGiven := o.Given[name]
	if setting, ok := given.(T); ok {
		return setting
	} else if isGiven {
		o.err = fmt.Errorf("%s must be %s, not %v", name, want, given)
	}
	return otherwise
}

// Err says what was wrong with the settings given, once the constructor has run.
func (o *Options) Err() error {
	for _, name := range slices.Sorted(maps.Keys(o.Given)) {
		if !slices.ContainsFunc(o.Declared, func(d Option) bool { return d.Name == name }) {
			return fmt.Errorf("there is no option %s", name)
		}
	}
	return o.err
}
