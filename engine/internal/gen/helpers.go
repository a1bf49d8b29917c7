package gen

import (
	"fmt"
	"strings"
)

// helper returns the result type and the text of a function that programs with Options.Memory call, and the helpers that
// it calls itself.
func helper(name string) (result, text string, calls []string) {
	const pos = "%q = getelementptr inbounds i8, ptr %p, i64 1\n"
	switch name {
	case "size":
		return "i8", "(ptr %p) {\n%n = load i8, ptr %p, !tbaa !13\nret i8 %n", nil
	case "left":
		return "i8", "(ptr %p) {\n" + pos + "%n = load i8, ptr %p, !tbaa !13\n%at = load i8, ptr %q, !tbaa !14\n%d = sub i8 %n, %at\nret i8 %d", nil
	case "next_size":
		return "i8", "(ptr %p) {\n%q = getelementptr inbounds i8, ptr %p, i64 16\n%s = load ptr, ptr %q, !tbaa !16\n" +
			"%n = load i8, ptr %s, !tbaa !13\nret i8 %n", nil
	case "clamped_size":
		return "i8", "(ptr %p) {\n%n = call i8 @size(ptr %p)\n%c = icmp sgt i8 %n, 0\nbr i1 %c, label %yes, label %no\n" +
			"yes:\n%m = and i8 %n, 7\nret i8 %m\nno:\nret i8 1", []string{"size"}
	case "advance":
		return "i8", "(ptr %p) {\n" + pos + "%at = load i8, ptr %q, !tbaa !14\n%next = add nsw i8 %at, 1\nstore i8 %next, ptr %q, !tbaa !14\nret i8 %at", nil
	case "advance_twice":
		return "i8", "(ptr %p) {\n%x = call i8 @advance(ptr %p)\n%y = call i8 @advance(ptr %p)\nret i8 %y", []string{"advance"}
	case "shrink":
		return "void", "(ptr %p) {\n%n = load i8, ptr %p, !tbaa !13\n%c = icmp sgt i8 %n, 2\nbr i1 %c, label %yes, label %no\n" +
			"yes:\n%m = add i8 %n, -1\nstore i8 %m, ptr %p, !tbaa !13\nbr label %no\nno:\nret void", nil
	case "set_other":
		return "void", "(ptr %p) {\n%q = getelementptr inbounds i8, ptr %p, i64 6\nstore i16 3, ptr %q, !tbaa !15\nret void", nil
	case "set":
		return "void", "(ptr %p) {\nstore i8 2, ptr %p, !tbaa !11\nret void", nil
	case "keep":
		return "void", "(ptr %p) {\nstore ptr %p, ptr @stash\nret void", nil
	case "poke":
		return "void", "() {\n%p = load ptr, ptr @stash\ncall void @set(ptr %p)\nret void", []string{"set"}
	case "spend":
		return "void", "() {\n%n = load i8, ptr @private\n%m = add i8 %n, -1\nstore i8 %m, ptr @private\n%odd = trunc i8 %m to i1\n" +
			"br i1 %odd, label %again, label %done\nagain:\ncall void @spend()\nbr label %done\ndone:\nret void", nil
	case "same":
		return "ptr", "(ptr %p) {\nbr label %on\non:\nret ptr %p", nil
	case "fresh":
		return "ptr", "(i64 %size) {\n%p = call ptr @malloc(i64 %size)\nret ptr %p", nil
	case "set_either":
		return "void", "(ptr nocapture %p, ptr nocapture %q, i2 %n) {\n%c = trunc i2 %n to i1\n%r = select i1 %c, ptr %p, ptr %q\n" +
			"call void @set(ptr %r)\nret void", []string{"set"}
	case "set_in_turn":
		return "void", "(ptr %p, ptr %q, i2 %n) {\n%c = icmp eq i2 %n, 0\nbr i1 %c, label %last, label %on\non:\n%m = add i2 %n, -1\n" +
			"call void @set_in_turn(ptr %q, ptr %p, i2 %m)\nret void\nlast:\ncall void @set(ptr %p)\nret void", []string{"set"}
	}
	return "void", "() {\nfence seq_cst\nret void", nil
}

// callHelper calls a helper, and returns the name of its result if it has one.
func (b *builder) callHelper(name string, args ...string) string {
	result := b.declareHelper(name)
	call := fmt.Sprintf("call %s @%s(%s)", result, name, strings.Join(args, ", "))
	if result == "void" {
		b.emit("%s", call)
		return ""
	}
	return b.temporary("%s", call)
}

func (b *builder) declareHelper(name string) (result string) {
	result, text, calls := helper(name)
	b.declare("define internal %s @%s%s\n}", result, name, text)
	for _, callee := range calls {
		b.declareHelper(callee)
	}
	return result
}
