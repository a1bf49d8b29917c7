package smt

import (
	"fmt"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/irtext/irtest"
)

// instructions lists code that computes the i3 %r from the i3 %a and %b.
func instructions() []string {
	var all []string
	for _, op := range []string{
		"add", "add nuw", "add nsw", "add nuw nsw", "sub nuw", "sub nsw", "mul", "mul nuw", "mul nsw", "udiv", "udiv exact",
		"sdiv", "sdiv exact", "urem", "srem", "shl", "shl nuw", "shl nsw", "lshr", "lshr exact", "ashr", "ashr exact",
	} {
		all = append(all, "%r = "+op+" i3 %a, %b")
	}
	for _, op := range []string{"and", "or", "or disjoint", "xor"} {
		all = append(all, "%r = "+op+" i3 %a, 5", "%r = "+op+" i3 %a, -1")
	}
	for _, p := range strings.Fields("eq ne ult ule ugt uge slt sle sgt sge") {
		all = append(all, "%c = icmp "+p+" i3 %a, %b; %r = sext i1 %c to i3")
	}
	for _, name := range strings.Fields("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat") {
		all = append(all, fmt.Sprintf("%%r = call i3 @llvm.%s.i3(i3 %%a, i3 %%b) | i3 @llvm.%[1]s.i3(i3, i3)", name))
	}
	for _, name := range strings.Fields("abs ctlz cttz") {
		all = append(all, fmt.Sprintf("%%c = trunc i3 %%b to i1; %%r = call i3 @llvm.%s.i3(i3 %%a, i1 %%c) | i3 @llvm.%[1]s.i3(i3, i1)", name))
	}
	for _, name := range strings.Fields("sadd uadd ssub usub smul umul") {
		all = append(all, fmt.Sprintf("%%p = call {i3, i1} @llvm.%s.with.overflow.i3(i3 %%a, i3 %%b); %%v = extractvalue {i3, i1} %%p, 0;"+
			"%%o = extractvalue {i3, i1} %%p, 1; %%r = select i1 %%o, i3 %%b, i3 %%v | {i3, i1} @llvm.%[1]s.with.overflow.i3(i3, i3)", name))
	}
	for _, flags := range []string{"", "nuw", "nusw"} {
		all = append(all, "%p = inttoptr i3 %a to ptr; %q = getelementptr "+flags+" i16, ptr %p, i3 %b; %r = ptrtoint ptr %q to i3")
	}
	return append(all,
		"%r = call i3 @llvm.ctpop.i3(i3 %a) | i3 @llvm.ctpop.i3(i3)",
		"%c = icmp samesign ult i3 %a, %b; %r = zext i1 %c to i3",
		"%t = trunc nuw i3 %a to i2; %r = sext i2 %t to i3",
		"%t = trunc nsw i3 %a to i2; %r = zext nneg i2 %t to i3",
		"%p = add nsw i3 %a, %b; %c = icmp slt i3 %a, 2; %r = select i1 %c, i3 %p, i3 %b",
		"%x = mul i3 %a, 3; %y = mul i3 %x, %x; %z = sub i3 %y, %b; %r = ashr i3 %z, 1")
}

// The model is what every proof rests on, so both of its theories must match the interpreter on every input.
func TestTheModelAgreesWithTheInterpreter(t *testing.T) {
	var script strings.Builder
	var labels []string
	for _, code := range instructions() {
		body, callee, calls := strings.Cut(code, "|")
		text := "define i3 @f(i3 %a, i3 %b) {\n" + strings.ReplaceAll(body, ";", "\n") + "\nret i3 %r\n}\n"
		if calls {
			text += "declare " + callee
		}
		f := irtest.Func(t, text)
		machine := interp.New(t.Context(), f.Module, interp.Options{})
		for _, bitVectors := range []bool{false, true} {
			m := newModel(f, flow.Analyze(f), bitVectors, 4)
			a, b, r, defined := m.of(f.Params()[0]), m.of(f.Params()[1]), m.of(f.ValueNamed("r")), truth
			for _, known := range m.guarantees {
				defined = m.and(defined, known.formula)
			}
			disagrees := falsehood
			for _, args := range interp.Inputs(f, 64, 1) {
				agrees := m.not(defined)
				if run := machine.Run(f, args); run.Value.Poison {
					agrees = m.and(defined, r.poison)
				} else if run.Status == interp.Returned {
					agrees = m.and(defined, m.not(r.poison), m.same(r.number, literal(run.Value.Bits), 3))
				}
				disagrees = m.or(disagrees, m.and(m.equal(a.number, literal(args[0])), m.equal(b.number, literal(args[1])), m.not(agrees)))
			}
			goal := m.and(disagrees, m.not(a.poison), m.not(b.poison))
			fmt.Fprintf(&script, "(push)\n%s\n(assert %s)\n(check-sat)\n(pop)\n", strings.Join(m.entries, "\n"), goal)
			labels = append(labels, fmt.Sprintf("%s (bit-vectors: %v)", body, bitVectors))
		}
	}
	out, err := z3(t)(script.String())
	answers := strings.Split(strings.TrimSpace(out), "\n")
	if err != nil || len(answers) != len(labels) {
		t.Fatalf("z3: %v\n%.2000s", err, out)
	}
	for i, answer := range answers {
		if answer != "unsat" {
			t.Errorf("%s: %s", labels[i], answer)
		}
	}
}
