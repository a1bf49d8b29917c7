package bindings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// maxPipelineDepth bounds the nesting of parentheses in a pipeline's text.
const maxPipelineDepth = 32

// A pipelineParser reads pipelines in LLVM's notation:
//
//	list = [item {"," item}]
//	item = name ["<" option {";" option} ">"] ["(" list ")"]
//
// The options of a pass are the parameters of its builtin in the module passes, or of its script's function.
type pipelineParser struct {
	*call
	hoist      starlark.Value    // nil for each pass's default
	takesHoist *bool             // if set, told when a pass would take that
	opt        starlark.Callable // nil for the installed opt
	before     starlark.Callable // gives the passes to put before each built-in one
}

func (p pipelineParser) list(text string, depth int) ([]engine.Pass, error) {
	if depth > maxPipelineDepth {
		return nil, fmt.Errorf("the pipeline is nested more than %d deep", maxPipelineDepth)
	}
	items, ok := splitItems(text)
	if !ok {
		return nil, fmt.Errorf("the brackets in %q do not match", text)
	}
	var pipeline []engine.Pass
	for _, item := range items {
		passes, err := p.item(item, depth)
		if err != nil {
			return nil, err
		}
		pipeline = append(pipeline, passes...)
	}
	return pipeline, nil
}

// splitItems cuts text at the commas outside brackets, and drops empty items.
func splitItems(text string) (items []string, balanced bool) {
	depth, start := 0, 0
	for i, c := range text + "," {
		switch {
		case c == '(' || c == '<':
			depth++
		case c == ')' || c == '>':
			if depth--; depth < 0 {
				return nil, false
			}
		case c == ',' && depth == 0:
			if item := strings.TrimSpace(text[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items, depth == 0
}

// cutBracket takes a bracketed tail off text, if it ends in one.
func cutBracket(text, open, closing string) (head, inside string, found bool) {
	head, inside, found = strings.Cut(text, open)
	if !found || !strings.HasSuffix(inside, closing) {
		return text, "", false
	}
	return strings.TrimSpace(head), strings.TrimSuffix(inside, closing), true
}

func (p pipelineParser) item(text string, depth int) ([]engine.Pass, error) {
	head, inner, nested := cutBracket(text, "(", ")")
	name, options, _ := cutBracket(head, "<", ">")
	var pass engine.Pass
	var err error
	switch {
	case nested && name == "opt":
		for flag := range strings.FieldsFuncSeq(options, func(c rune) bool { return c == ';' }) {
			inner += ",-" + strings.TrimLeft(flag, "- ")
		}
		pass = p.optPass(inner, p.opt)
	case nested && name == "repeat":
		pass, err = p.repeat(options, inner, depth)
	case nested && slices.Contains([]string{"module", "cgscc", "function", "loop", "loop-mssa"}, name):
		return p.list(inner, depth+1)
	case nested:
		err = fmt.Errorf("%s takes no passes in parentheses; repeat(...) and opt(...) do", name)
	case strings.HasSuffix(text, ".star"):
		pass, err = p.file(text, text, nil)
	case strings.HasSuffix(name, ".star"):
		pass, err = p.file(name, name, parseOptions(options))
	default:
		if pass, err = p.named(text, name, parseOptions(options)); err == nil && p.before != nil {
			return p.preceded(pass, parseOptions(options))
		}
	}
	return []engine.Pass{pass}, err
}

func (p pipelineParser) preceded(pass engine.Pass, kwargs []starlark.Tuple) ([]engine.Pass, error) {
	options := map[string]starlark.Value{}
	for _, pair := range kwargs {
		options[display(pair[0])] = pair[1]
	}
	var returned starlark.Value
	if err := p.callback(p.before, &returned, pass.Name(), options); err != nil {
		return nil, err
	}
	pipeline, err := p.pipeline(returned)
	return append(pipeline, pass), err
}

func (p pipelineParser) repeat(count, inner string, depth int) (engine.Pass, error) {
	rounds := engine.DefaultRounds
	if count != "" {
		if rounds, _ = strconv.Atoi(count); rounds < 1 {
			return engine.Pass{}, fmt.Errorf("repeat<%s> needs a positive number of rounds", count)
		}
	}
	pipeline, err := p.list(inner, depth+1)
	return engine.Repeat(rounds, pipeline...), err
}

func identifier(name string) string { return strings.ReplaceAll(name, "-", "_") }

// parseOptions reads "a=1;b=word;c;no-d" as keyword arguments. The last two are True and False.
func parseOptions(text string) (kwargs []starlark.Tuple) {
	for option := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ';' }) {
		key, word, hasValue := strings.Cut(strings.TrimSpace(option), "=")
		var value starlark.Value = starlark.String(word)
		if !hasValue {
			name, negated := strings.CutPrefix(key, "no-")
			key, value = name, starlark.Bool(!negated)
		} else if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			value = starlark.MakeInt64(n)
		} else if b, err := strconv.ParseBool(word); err == nil {
			value = starlark.Bool(b)
		}
		kwargs = append(kwargs, starlark.Tuple{starlark.String(identifier(key)), value})
	}
	return kwargs
}
