package llirconv

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	llenum "github.com/llir/llvm/asm/enum"
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"scevscript/engine/internal/ir"
)

// inline is the id of a node that is written where it is used.
const inline = -1

// noteAttachments remembers the nodes of an instruction, since inline ones are listed nowhere else.
func (l *Link) noteAttachments(object any) {
	for _, attachment := range *field[ll.Metadata](object, "Metadata") {
		l.nodes[ir.Metadata(attachment.Node.Ident())] = attachment.Node
	}
}

func (b *body) updateAttachments(c *changes, v ir.Value, object value.User) {
	list := field[ll.Metadata](object, "Metadata")
	var updated ll.Metadata
	for kind, md := range b.f.Attachments(v) {
		attachment := &metadata.Attachment{Name: ir.Unescape(kind), Node: b.node(md)}
		if i := slices.IndexFunc(*list, func(old *metadata.Attachment) bool { return old.String() == attachment.String() }); i >= 0 {
			attachment = (*list)[i]
		}
		updated = append(updated, attachment)
	}
	assign(c, list, updated)
}

// defineNodes adds the distinct nodes that the edits made. A rollback frees a number for another node,
// so one that the host has already is brought up to date.
func (l *Link) defineNodes(c *changes, edited []*body) {
	definitions := slices.Clip(l.host.MetadataDefs)
	for _, b := range edited {
		for _, added := range b.f.AddedNodes() {
			if l.nodes[added.Ref()] == nil {
				l.nodes[added.Ref()] = &metadata.Tuple{MetadataID: metadata.MetadataID(added.ID), Distinct: true}
			}
			node := l.nodes[added.Ref()].(*metadata.Tuple)
			assign(c, &node.Fields, mapped(slices.Collect(l.Module.Node(added.Ref()).Operands()), l.tupleField))
			if !slices.Contains(definitions, metadata.Definition(node)) {
				definitions = append(definitions, node)
			}
		}
	}
	assign(c, &l.host.MetadataDefs, definitions)
}

// node returns the host's node for md, or makes one of the kinds that edits write.
func (l *Link) node(md ir.Metadata) metadata.MDNode {
	if known := l.nodes[md]; known != nil {
		return known
	}
	node := l.Module.Node(md)
	operands := slices.Collect(node.Operands())
	switch node.Kind {
	case "":
		return &metadata.Tuple{MetadataID: inline, Fields: mapped(operands, l.tupleField)}
	case "DIExpression":
		return &metadata.DIExpression{MetadataID: inline, Fields: mapped(operands, expressionField)}
	}
	panic("cannot make the metadata " + string(md))
}

func (l *Link) tupleField(md ir.Metadata) metadata.Field {
	if n, ok := md.Int(); ok {
		typeName, _, _ := strings.Cut(string(md), " ")
		bits, _ := strconv.Atoi(typeName[1:])
		return &constant.Int{Typ: types.NewInt(uint64(bits)), X: n.Unsigned(bits).Big()}
	}
	switch {
	case md == "null":
		return metadata.Null
	case strings.HasPrefix(string(md), `!"`):
		return &metadata.String{Value: md.Text()}
	case !strings.HasPrefix(string(md), "!"):
		panic("cannot make the metadata " + string(md))
	}
	return l.node(md).(metadata.Field)
}

func expressionField(md ir.Metadata) metadata.DIExpressionField {
	word := string(md)
	if n, err := strconv.ParseUint(word, 10, 64); err == nil {
		return metadata.UintLit(n)
	}
	if strings.HasPrefix(word, "DW_ATE_") {
		return llenum.DwarfAttEncodingFromString(word)
	}
	return llenum.DwarfOpFromString(word)
}

// record is a debug record, which to llir is a call, with the contents that the call spells.
type record struct {
	call     *ll.InstCall
	contents ir.Debug
}

func (b *body) pairRecord(r ir.Record, call *ll.InstCall) {
	d := b.f.Debug(r)
	b.records[r] = record{call, d}
	b.noteAttachments(call)
	for i, arg := range call.Args {
		wrapped, ok := arg.(*metadata.Value)
		if !ok {
			continue
		}
		switch inner := wrapped.Value.(type) {
		case metadata.MDNode:
			b.nodes[ir.Metadata(inner.Ident())] = inner
		case constant.Constant:
			if i == 0 && b.objects[d.Args[0]] == nil {
				b.objects[d.Args[0]] = inner
			}
		}
	}
}

// debugCall returns the call that r was if that still says the same, and otherwise a new one.
func (b *body) debugCall(r ir.Record) *ll.InstCall {
	d := b.f.Debug(r)
	if known, ok := b.records[r]; ok && reflect.DeepEqual(known.contents, d) {
		return known.call
	}
	var operands []metadata.Metadata
	switch {
	case d.Kind == ir.DebugLabel:
	case d.List:
		operands = append(operands, &metadata.DIArgList{Fields: mapped(d.Args, b.weakOperand)})
	case len(d.Args) > 0:
		operands = append(operands, b.weakOperand(d.Args[0]))
	default:
		operands = append(operands, b.tupleField(ir.Tuple()))
	}
	for _, md := range []ir.Metadata{d.Variable, d.Expr} {
		if md != "" {
			operands = append(operands, b.tupleField(md))
		}
	}
	callee := strings.TrimSuffix(d.Head[strings.IndexByte(d.Head, '@'):], "(")
	call := ll.NewCall(b.globals[callee], mapped(operands, func(md metadata.Metadata) value.Value {
		return &metadata.Value{Value: md}
	})...)
	if _, location, ok := strings.Cut(d.Tail, "!dbg "); ok {
		for md := range b.Module.Node(ir.Tuple(ir.Metadata(location))).Operands() {
			call.Metadata = ll.Metadata{{Name: "dbg", Node: b.node(md)}}
			break
		}
	}
	b.records[r] = record{call, d}
	return call
}

func (b *body) weakOperand(v ir.Value) value.Value {
	if b.f.Erased(v) {
		v = b.f.Poison(b.f.Type(v))
	}
	return b.operand(v)
}
