package bindings

import (
	"encoding/json"
	"fmt"
	"strconv"

	starlarkjson "go.starlark.net/lib/json"
	"go.starlark.net/starlark"
)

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
	encoded, err := starlark.Call(&starlark.Thread{}, starlarkjson.Module.Members["encode"], starlark.Tuple{v}, nil)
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
