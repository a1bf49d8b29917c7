package bindings

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"scevscript/scripts"
)

func declareGlobals(r *registry) {
	r.variable("argv", "The arguments after the script's name.", func() any { return r.host.options.Args })
	r.variable("json", "Starlark's JSON module: `encode`, `encode_indent`, `decode` and `indent`. Handles encode as their text.",
		func() any { return jsonModule() })
	r.variable("math", "Starlark's module of floating-point functions, such as `sqrt`, `log` and `exp`.", func() any { return math.Module })
	r.function("struct(**fields)", "A value with the given attributes.", func(c *call) (any, error) {
		if len(c.args) > 0 {
			return nil, errors.New("takes only keyword arguments")
		}
		return starlarkstruct.FromKeywords(starlarkstruct.Default, c.kwargs), nil
	})
	r.function("help(x = None)", "Prints the documentation of a value, a function, a module, or a name such as `\"loop.trips\"`.", help)
	r.function("sum(items, start = 0)", "Adds up numbers or expressions.", sum)
	r.function("eprint(*args)", "Like `print`, to standard error.", eprint)
	r.function("exit(status = 0)", "Ends the script with an exit status.", exit)
	r.function("catch(function, *args)",
		"Calls the function and returns a struct: its `value`, or the `error` with which it failed, the other being None. "+
			"`exit` and interruptions are not caught.", catch)
	function1(r, "load_file(path)",
		"Like `load`, for a path known only at run time: returns a struct of the file's globals. "+
			"It looks in the working directory, then in the bundled library.",
		func(path string) (starlark.Value, error) {
			globals, err := r.host.loadFile(path)
			return starlarkstruct.FromStringDict(starlarkstruct.Default, globals), err
		})
	function1(r, "bundled(folder)", "The names of the `.star` files in a folder of the bundled library.",
		func(folder string) ([]string, error) { return scripts.Names(folder), nil })
}

func sum(c *call) (any, error) {
	var items []starlark.Value
	var total starlark.Value = starlark.MakeInt(0)
	err := c.unpack(&items, &total)
	for i := 0; err == nil && i < len(items); i++ {
		total, err = starlark.Binary(syntax.PLUS, total, items[i])
	}
	return total, err
}

func eprint(c *call) (any, error) {
	var args []starlark.Value
	if err := c.unpack(&args); err != nil {
		return nil, err
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = display(arg)
	}
	c.eprintln(strings.Join(words, " "))
	return nil, nil
}

func exit(c *call) (any, error) {
	var status int
	if err := c.unpack(&status); err != nil {
		return nil, err
	}
	if status < 0 || status > 125 {
		return nil, fmt.Errorf("the status must be from 0 to 125, not %d", status)
	}
	c.exited = true
	return nil, &exitRequest{status: status}
}

func catch(c *call) (any, error) {
	var fn starlark.Callable
	var args []starlark.Value
	if err := c.unpack(&fn, &args); err != nil {
		return nil, err
	}
	value, err := starlark.Call(c.thread, fn, args, nil)
	var request *exitRequest
	switch {
	case err == nil:
		return fields{"value": value, "error": nil}, nil
	case errors.As(err, &request), c.context().Err() != nil:
		return nil, err
	}
	return fields{"value": nil, "error": c.explain(err)}, nil
}
