package bindings

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	starlarkjson "go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// jsonModule is Starlark's, with encoders that are right for every byte.
func jsonModule() *starlarkstruct.Module {
	members := maps.Clone(starlarkjson.Module.Members)
	members["encode"] = starlark.NewBuiltin("json.encode", encodeJSON)
	members["encode_indent"] = starlark.NewBuiltin("json.encode_indent",
		func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			text, err := encodeJSON(thread, nil, args, nil)
			if err != nil {
				return nil, err
			}
			return starlark.Call(thread, members["indent"], starlark.Tuple{text}, kwargs)
		})
	return &starlarkstruct.Module{Name: "json", Members: members}
}

// encodeJSON corrects the library's encoder, which writes the byte 0x7F as Go would.
func encodeJSON(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	encoded, err := starlark.Call(thread, starlarkjson.Module.Members["encode"], args, kwargs)
	if err != nil || !strings.Contains(display(encoded), `\x7f`) {
		return encoded, err
	}
	return starlark.String(strings.NewReplacer(`\\`, `\\`, `\x7f`, `\u007f`).Replace(display(encoded))), nil
}

// appendJSONObject encodes name-value pairs in their order, which json.encode would sort.
func appendJSONObject(text []byte, items []starlark.Tuple) (_ []byte, err error) {
	text = append(text, '{')
	for i, item := range items {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = append(appendJSONString(text, display(item[0])), ": "...)
		if text, err = appendJSON(text, item[1]); err != nil {
			return nil, fmt.Errorf("in field %s: %w", display(item[0]), err)
		}
	}
	return append(text, '}'), nil
}

// appendJSON encodes the commonest values itself, and leaves the rest to json.encode.
func appendJSON(text []byte, v starlark.Value) ([]byte, error) {
	switch v := v.(type) {
	case starlark.NoneType:
		return append(text, "null"...), nil
	case starlark.Bool:
		return strconv.AppendBool(text, bool(v)), nil
	case starlark.String:
		return appendJSONString(text, string(v)), nil
	case starlark.Int:
		if n, ok := v.Int64(); ok {
			return strconv.AppendInt(text, n, 10), nil
		}
	case object:
		if !v.scope.isRecord {
			return appendJSONString(text, v.String()), staleness(v.self)
		}
	}
	encoded, err := encodeJSON(&starlark.Thread{}, nil, starlark.Tuple{v}, nil)
	if err != nil {
		return nil, err
	}
	return append(text, display(encoded)...), nil
}

func appendJSONString(text []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // a string always encodes
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}
