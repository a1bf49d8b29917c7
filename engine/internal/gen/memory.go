package gen

import (
	"fmt"
	"strings"
)

// The arrays are addressed from their middles, so that narrow indices of either sign stay inside them.
const (
	inputBytes  = 1024
	outputBytes = 4096
	resultSlots = 16
)

func (b *builder) pointerTo(element string) string {
	if b.opts.Typed {
		return element + "*"
	}
	return "ptr"
}

// element returns the address of an element of a global array.
func (b *builder) element(global string, length int, element, index string) string {
	array := fmt.Sprintf("[%d x %s]", length, element)
	return b.temporary("getelementptr inbounds %s, %s @%s, i64 0, %s", array, b.pointerTo(array), global, index)
}

// array returns the middle of the writable array, or of the one that holds varied data.
func (b *builder) array(writable bool) value {
	name, size := "input", inputBytes
	if writable {
		name, size = "output", outputBytes
		b.declare("@output = global [%d x i8] zeroinitializer, align 8", size)
	} else {
		var data strings.Builder
		for i := range size {
			data.WriteByte(byte('0' + (i*i/7+i*5)%43))
		}
		b.declare("@input = global [%d x i8] c%q, align 8", size, data.String())
	}
	return value{b.element(name, size, "i8", fmt.Sprint("i64 ", size/2)), pointerBits}
}

// recast gives a typed pointer another element type.
func (b *builder) recast(pointer, from, to string) string {
	if !b.opts.Typed || from == to {
		return pointer
	}
	return b.temporary("bitcast %s* %s to %s*", from, pointer, to)
}

// advance moves a pointer by a number of elements.
func (b *builder) advance(p value, element string, index value) value {
	flags := pick(b, "", "inbounds ", "inbounds ", "inbounds ", b.modern(50, pick(b, "nuw ", "nusw ", "inbounds nuw ")))
	from := b.recast(p.name, "i8", element)
	to := b.temporary("getelementptr %s%s, %s %s, %s", flags, element, b.pointerTo(element), from, b.typed(index))
	return value{b.recast(to, element, "i8"), pointerBits}
}

func (b *builder) load(p value, bits int) value {
	t := b.typeOf(bits)
	return b.define(bits, "load %s%s, %s %s, align 1", b.maybe(3, "volatile "), t, b.pointerTo(t), b.recast(p.name, "i8", t))
}

func (b *builder) store(v, p value) {
	t := b.typeOf(v.bits)
	b.emit("store %s, %s %s, align 1", b.typed(v), b.pointerTo(t), b.recast(p.name, "i8", t))
}

// access reads or writes an array, at an index made from the counters around it or through a walking pointer.
func (b *builder) access() {
	write, bits := b.chance(50), pick(b, 8, 8, 16, 32, 32, 64)
	p, walking := b.walkingPointer()
	if !walking {
		p = b.advance(b.array(write), b.typeOf(bits), b.subscript())
	}
	if b.chance(30) {
		p = b.advance(p, b.typeOf(bits), literal(pick[int64](b, 1, 2, -1, 5), 64))
	}
	if write {
		b.store(b.convert(b.recent(), bits), p)
	} else {
		b.observe(b.load(p, bits))
	}
}

func (b *builder) walkingPointer() (value, bool) {
	for _, l := range b.open {
		for _, v := range l.variables {
			if v.bits == pointerBits && b.chance(70) {
				return v.value, true
			}
		}
	}
	return value{}, false
}

func (b *builder) subscript() value {
	index := b.counter()
	if b.chance(30) {
		row := b.binary("mul", b.convert(b.counter(), index.bits), b.input(index.bits, b.params))
		index = b.binary("add", index, row)
	} else if b.chance(30) {
		index = b.compute(index)
	}
	if b.chance(85) {
		return b.convert(index, 64)
	}
	return index
}

// counter picks an integer variable of a loop around the current point, or failing that any value.
func (b *builder) counter() value {
	if len(b.open) > 0 {
		l := pick(b, pick(b, b.open...), b.open[len(b.open)-1])
		if v := pick(b, l.variables[0], pick(b, l.variables...)); v.bits > 0 {
			return v.value
		}
	}
	return b.recent()
}

// lookUp reads a table so small that staying inside it bounds the loop.
func (b *builder) lookUp() {
	b.declare("@table = global [6 x i8] c\"\\03\\01\\04\\01\\05\\00\"")
	b.load(value{b.element("table", 6, "i8", b.typed(b.convert(b.counter(), 64))), pointerBits}, 8)
}

// observe makes a value part of the program's outcome. Each goes to a slot of its own, so poison in one hides no
// other; inside a loop the slot accumulates, so that every iteration counts.
func (b *builder) observe(v value) {
	b.declare("@results = global [%d x i64] zeroinitializer", resultSlots)
	slot := b.element("results", resultSlots, "i64", fmt.Sprint("i64 ", b.serial%resultSlots))
	wide, at := b.convert(v, 64).name, b.pointerTo("i64")+" "+slot
	if len(b.open) > 0 && b.chance(70) {
		wide = b.temporary("add i64 %s, %s", b.temporary("mul i64 %s, 31", b.temporary("load i64, %s", at)), wide)
	}
	b.emit("store i64 %s, %s", wide, at)
}
