package bindings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

// optPass returns the pass opt(text). A hook, if there is one, stands in for the installed opt.
func (h *Host) optPass(text string, hook starlark.Callable) engine.Pass {
	return engine.ModulePass("opt("+text+")", func(m *engine.Module) error {
		before, err := m.Text(false)
		if err != nil {
			return err
		}
		args := optArguments(text)
		after, err := h.runOpt(hook, before, args)
		// Since LLVM 18 a bare instcombine checks that one round sufficed, which only its tests expect.
		// Older versions refuse the option that turns the check off, so it is not given at first.
		if err != nil && strings.Contains(err.Error(), "did not reach a fixpoint") {
			args[len(args)-1] = withoutFixpointCheck(args[len(args)-1])
			after, err = h.runOpt(hook, before, args)
		}
		if err != nil || after == before {
			return err
		}
		if err := m.Replace(after); err != nil {
			return fmt.Errorf("in what opt wrote: %w", err)
		}
		return nil
	})
}

func (h *Host) runOpt(hook starlark.Callable, text string, args []string) (result string, err error) {
	if hook != nil {
		err = h.callback(hook, &result, text, args)
		return result, err
	}
	output, err := h.runTool("opt", []byte(text), slices.Concat([]string{"-S"}, args)...)
	return string(output), err
}

// optArguments takes the flags out of a list such as "loop-unroll -unroll-count=4,gvn", and puts the passes last.
func optArguments(text string) (args []string) {
	flag := regexp.MustCompile(`(^|[\s,])\s*-[^\s,()]+`)
	for _, word := range flag.FindAllString(text, -1) {
		args = append(args, word[strings.IndexByte(word, '-'):])
	}
	if passes := strings.Trim(strings.Join(strings.Fields(flag.ReplaceAllString(text, "")), ""), ","); passes != "" || args == nil {
		args = append(args, "-passes="+passes)
	}
	return args
}

func withoutFixpointCheck(passes string) string {
	return regexp.MustCompile(`[\w-]+<?`).ReplaceAllStringFunc(passes, func(word string) string {
		switch word {
		case "instcombine":
			return word + "<no-verify-fixpoint>"
		case "instcombine<":
			return word + "no-verify-fixpoint;"
		}
		return word
	})
}
