package gen

import (
	"fmt"
	"strings"
)

// With Options.Memory a program keeps its bounds and counters in structures, and reaches them through pointers that overlap
// for some arguments. Every access has a type that C allows for it, so its metadata is true.
//
//	struct s { int n, pos; int cells[4]; short other; char text[6]; struct s *next; };
//
// An int has 8 bits. The last byte of text is always 0.
const structureType = "%s = type { i8, i8, [4 x i8], i16, [6 x i8], ptr }\n"

const structures = `@s0 = global %s { i8 3, i8 0, [4 x i8] c"\01\02\00\05", i16 2, [6 x i8] c"ab c\00\00", ptr @s1 }
@s1 = internal global %s { i8 5, i8 1, [4 x i8] c"\04\00\01\02", i16 7, [6 x i8] c"a\00bcd\00", ptr @s0 }
@limit = global i8 4
@private = internal global i8 6
@fixed = internal global i8 5
@stash = internal global ptr @limit
@word = private constant [4 x i8] c"a b\00"
declare noalias ptr @malloc(i64)
declare i64 @strlen(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
!0 = !{!"root"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"short", !1, i64 0}
!4 = !{!"any pointer", !1, i64 0}
!5 = !{!"s", !2, i64 0, !2, i64 1, !1, i64 2, !3, i64 6, !1, i64 8, !4, i64 16}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!5, !2, i64 0}
!14 = !{!5, !2, i64 1}
!15 = !{!5, !3, i64 6}
!16 = !{!5, !4, i64 16}`

const (
	charTag = ", !tbaa !10"
	intTag  = ", !tbaa !11"
	nextTag = ", !tbaa !16"
)

// A cell is an integer in memory. Asking for its address again gives the same one, unless a pointer on the way has changed.
type cell struct {
	address func() string
	bits    int
	tag     string
}

// world holds the pointers that the entry block defines.
type world struct {
	structs, ints []string
}

// populate fills the structures from the parameters, and lets those choose what the pointers lead to.
func (b *builder) populate() {
	b.declare("%s", structures)
	w := &b.world
	w.structs = []string{"@s0", "@s1", b.temporary("alloca %%s"), b.temporary("call ptr @malloc(i64 24)")}
	if b.chance(50) {
		w.structs[3] = b.callHelper("fresh", "i64 24")
	}
	for _, s := range w.structs[2:] {
		b.emit("call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %s, i64 24, i1 false)", s, pick(b, "@s0", "@s1"))
	}
	mixes := 2 // each lets objects escape
	if b.opts.Called {
		mixes = pick(b, 0, 0, 1)
	}
	for range mixes {
		w.structs = append(w.structs, b.either(pick(b, w.structs...), pick(b, w.structs...)))
	}
	w.ints = []string{"@limit"}
	for range mixes {
		w.ints = append(w.ints, b.either(b.intField().address(), pick(b, b.intField().address(), "@limit")))
	}
	for range 3 {
		b.write(b.someCell(), b.parameter())
	}
	if b.chance(60) { // so that the stores above are not simply forwarded
		b.callHelper("opaque")
	}
	w.structs = []string{pick(b, w.structs...), pick(b, w.structs...), pick(b, w.structs[2:]...)}
}

// handOver ends the entry with calls of an internal function, and begins that. It returns the function's first line.
func (b *builder) handOver(entry string) string {
	w, result := &b.world, ""
	var params []string
	for _, param := range b.scope[:b.params] {
		params = append(params, b.typed(param))
	}
	integers := strings.Join(params, ", ")
	for range pick(b, 1, 1, 2) {
		if b.chance(25) {
			b.disturb()
		}
		result = b.temporary("call i%d @loops(%s, ptr %s, ptr %s, ptr %s)", b.opts.Bits, integers,
			pick(b, w.structs...), pick(b, "@s0", "@s1", pick(b, w.structs...)), pick(b, pick(b, w.ints...), b.intField().address()))
	}
	b.emit("ret i%d %s", b.opts.Bits, result)
	b.declare("%s", b.function(entry))
	b.blocks, b.scope, *w = nil, b.scope[:b.params], world{[]string{"%p", "%p", "%q"}, []string{"%r"}}
	b.place(b.newBlock("entry"))
	return fmt.Sprintf("define internal i%d @loops(%s, ptr %%p, ptr %%q, ptr %%r)%s", b.opts.Bits, integers, b.maybe(40, " mustprogress"))
}

func (b *builder) parameter() value { return b.scope[b.rng.IntN(b.params)] }

// either returns one of two pointers, as a parameter decides.
func (b *builder) either(p, q string) string {
	bit := b.temporary("trunc %s to i1", b.typed(b.parameter()))
	chosen := b.temporary("select i1 %s, ptr %s, ptr %s", bit, p, q)
	if b.chance(40) {
		return b.callHelper("same", "ptr "+chosen)
	}
	return chosen
}

// structure returns a way to get a pointer to a structure.
func (b *builder) structure() func() string {
	s := pick(b, b.world.structs...)
	if b.chance(80) {
		return func() string { return s }
	}
	return func() string { return b.temporary("load ptr, ptr %s%s", b.field(s, 5), nextTag) }
}

func (b *builder) field(s string, index int) string {
	return b.temporary("getelementptr inbounds %%s, ptr %s, i32 0, i32 %d", s, index)
}

func (b *builder) intField() cell {
	s, index := b.structure(), b.rng.IntN(2)
	tag := fmt.Sprint(", !tbaa !", 13+index)
	return cell{func() string { return b.field(s(), index) }, 8, pick(b, tag, tag, tag, tag, intTag, "")}
}

// arrayElement returns one of the first four elements of an array in a structure.
func (b *builder) arrayElement(field int, tag string) cell {
	s, index := b.structure(), b.temporary("and i64 %s, 3", b.convert(pick(b, b.recent(), b.parameter(), literal(1, 64)), 64).name)
	return cell{func() string {
		return b.temporary("getelementptr inbounds %%s, ptr %s, i32 0, i32 %d, i64 %s", s(), field, index)
	}, 8, tag}
}

func fixedAt(pointer string) func() string { return func() string { return pointer } }

// someCell picks a cell that may be written.
func (b *builder) someCell() cell {
	switch n := b.rng.IntN(100); {
	case n < 45:
		return b.intField()
	case n < 57:
		return b.arrayElement(2, intTag)
	case n < 70:
		return cell{fixedAt(pick(b, b.world.ints...)), 8, pick(b, intTag, intTag, charTag)}
	case n < 76:
		return cell{fixedAt("@private"), 8, intTag}
	case n < 82:
		return b.arrayElement(4, charTag)
	case n < 86: // n and pos at once, as a union would
		s := b.structure()
		return cell{s, 16, pick(b, charTag, "")}
	case n < 90:
		return cell{func() string { return b.temporary("load ptr, ptr @stash") }, 8, intTag}
	}
	s := b.structure()
	return cell{func() string { return b.field(s(), 3) }, 16, pick(b, ", !tbaa !15", ", !tbaa !12")}
}

func (b *builder) read(c cell) value {
	return b.define(c.bits, "load %si%d, ptr %s, align 1%s", b.maybe(1, "volatile "), c.bits, c.address(), c.tag)
}

func (b *builder) write(c cell, v value) {
	b.emit("store %s, ptr %s, align 1%s", b.typed(b.convert(v, c.bits)), c.address(), c.tag)
}

// bump adds to a cell, sometimes in a wider type, as C does for a short.
func (b *builder) bump(c cell, amount value) {
	old, flags := b.read(c), pick(b, "", "nsw ", "nsw ", "nuw ")
	if b.chance(15) {
		old = b.convert(old, 32)
	}
	b.write(c, b.define(old.bits, "%s %s%s, %s", pick(b, "add", "add", "add", "sub"), flags, b.typed(old), b.convert(amount, old.bits).name))
}

// disturb emits one thing that may change memory.
func (b *builder) disturb() {
	switch n := b.rng.IntN(100); {
	case n < 40:
		b.write(b.someCell(), pick(b, b.recent(), literal(pick[int64](b, 0, 1, 2, 6), 8)))
	case n < 52:
		b.bump(b.someCell(), literal(pick[int64](b, 1, -1, 2), 8))
	case n < 58:
		b.emit("store ptr %s, ptr @stash", b.intField().address())
	case n < 63:
		b.emit("store ptr %s, ptr %s%s", b.structure()(), b.field(b.structure()(), 5), nextTag)
	case n < 68:
		b.emit("call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 %d, i1 false)", b.field(b.structure()(), pick(b, 0, 1, 2)), pick(b, 1, 2, 3))
	case n < 76:
		b.callHelper(pick(b, "set", "keep"), "ptr "+b.intField().address())
	case n < 86:
		b.callHelper(pick(b, "advance", "advance_twice", "shrink", "set_other"), "ptr "+b.structure()())
	case n < 92:
		b.callHelper(pick(b, "set_either", "set_in_turn"), "ptr "+b.intField().address(), "ptr "+pick(b, b.world.ints...),
			b.typed(b.convert(b.parameter(), 2)))
	default:
		b.callHelper(pick(b, "poke", "spend", "opaque"))
	}
}
