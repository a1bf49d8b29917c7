package ir

import "strconv"

// String returns t as IR text.
func (ts *Types) String(t Type) string { return string(ts.Append(nil, t)) }

// Append appends t as IR text.
func (ts *Types) Append(buf []byte, t Type) []byte {
	switch t.Kind() {
	case KindInt:
		return strconv.AppendUint(append(buf, 'i'), uint64(t.payload()), 10)
	case KindPointer:
		return AppendAddrSpace(append(buf, "ptr"...), int(t.payload()))
	case KindTypedPointer:
		return append(AppendAddrSpace(ts.Append(buf, ts.Elem(t)), ts.AddrSpace(t)), '*')
	case KindArray:
		return append(ts.appendSequence(append(buf, '['), t), ']')
	case KindVector:
		buf = append(buf, '<')
		if ts.IsScalable(t) {
			buf = append(buf, "vscale x "...)
		}
		return append(ts.appendSequence(buf, t), '>')
	case KindStruct:
		return ts.appendStruct(buf, ts.info(t))
	case KindFunc:
		result, _, _ := ts.Signature(t)
		return ts.AppendParams(append(ts.Append(buf, result), ' '), t)
	case KindTarget:
		return append(buf, ts.info(t).key...)
	}
	return append(buf, t.keyword()...)
}

// AppendParams appends the parenthesised parameter types of a function type.
func (ts *Types) AppendParams(buf []byte, t Type) []byte {
	_, params, variadic := ts.Signature(t)
	buf = ts.appendList(append(buf, '('), params)
	if variadic {
		if len(params) > 0 {
			buf = append(buf, ", "...)
		}
		buf = append(buf, "..."...)
	}
	return append(buf, ')')
}

// AppendAddrSpace appends " addrspace(n)" unless n is 0.
func AppendAddrSpace(buf []byte, n int) []byte {
	if n == 0 {
		return buf
	}
	return append(strconv.AppendInt(append(buf, " addrspace("...), int64(n), 10), ')')
}

func (ts *Types) appendSequence(buf []byte, t Type) []byte {
	return ts.Append(append(strconv.AppendUint(buf, ts.Len(t), 10), " x "...), ts.Elem(t))
}

func (ts *Types) appendList(buf []byte, list []Type) []byte {
	for i, t := range list {
		if i > 0 {
			buf = append(buf, ", "...)
		}
		buf = ts.Append(buf, t)
	}
	return buf
}

func (ts *Types) appendStruct(buf []byte, info *typeInfo) []byte {
	if info.named {
		return append(buf, info.key...)
	}
	if info.mark {
		buf = append(buf, '<')
	}
	if len(info.fields) == 0 {
		buf = append(buf, "{}"...)
	} else {
		buf = append(ts.appendList(append(buf, "{ "...), info.fields), " }"...)
	}
	if info.mark {
		buf = append(buf, '>')
	}
	return buf
}

func (t Type) keyword() string {
	switch t {
	case Void:
		return "void"
	case Label:
		return "label"
	case MetadataType:
		return "metadata"
	case Token:
		return "token"
	case AMX:
		return "x86_amx"
	case MMX:
		return "x86_mmx"
	case Half:
		return "half"
	case BFloat:
		return "bfloat"
	case Float:
		return "float"
	case Double:
		return "double"
	case FP80:
		return "x86_fp80"
	case FP128:
		return "fp128"
	case PPCFP128:
		return "ppc_fp128"
	}
	return "<no type>"
}

// appendMangled appends t as it stands in the name of an overloaded intrinsic.
func (ts *Types) appendMangled(buf []byte, t Type) []byte {
	switch t.Kind() {
	case KindPointer, KindTypedPointer:
		buf = strconv.AppendInt(append(buf, 'p'), int64(ts.AddrSpace(t)), 10)
		if elem := ts.Elem(t); elem != 0 {
			buf = ts.appendMangled(buf, elem)
		}
		return buf
	case KindVector:
		if ts.IsScalable(t) {
			buf = append(buf, "nx"...)
		}
		return ts.appendMangled(strconv.AppendUint(append(buf, 'v'), ts.Len(t), 10), ts.Elem(t))
	case KindFloat:
		switch t {
		case BFloat:
			buf = append(buf, 'b')
		case PPCFP128:
			buf = append(buf, "ppc"...)
		}
		return strconv.AppendInt(append(buf, 'f'), int64(t.Bits()), 10)
	}
	return ts.Append(buf, t)
}
