package source

import (
	"slices"
	"strconv"
	"strings"

	"scevscript/engine/internal/ir"
)

// Global is Object for a global variable. One that is hidden or out of scope here still gets its phrase, for messages.
func (sc *Scope) Global(global *ir.Global) (Phrase, bool) {
	if !sc.described || global.Kind != ir.Variable {
		return Phrase{}, false
	}
	described := sc.m.Node(global.Description)
	if described.Kind == "" { // another file defines it, so only its symbol and its width are known
		t := &Type{kind: integer, size: int64(global.ValueType.Bits() / 8), untyped: true}
		plain := global.ValueType.IsInt() && !global.Defined && isIdentifier(global.Name)
		if plain && sc.language == cpp && sc.hasRival(global.Name, global) {
			return Phrase{Text: "::" + global.Name, typ: t, isObject: true}, true
		}
		return Phrase{Text: global.Name, typ: t, isObject: true}, plain && !sc.declares(global.Name)
	}
	v := sc.readVariable(described.Field("var"))
	isLocal := sc.m.Node(v.scope).Kind == "DISubprogram" || sc.m.Node(v.scope).Kind == "DILexicalBlock"
	for range sc.m.Node(described.Field("expr")).Operands() {
		return Phrase{}, false // the optimiser has split it or shrunk it
	}
	if sc.language == cpp && !isLocal {
		v.name = sc.qualified(sc.m.Node(described.Field("var")), global)
	}
	return Phrase{Text: v.name, typ: sc.typeOf(v.typ), isObject: true},
		!v.artificial && !sc.declares(v.name) && (!isLocal || slices.Contains(sc.scopes, v.scope) && v.line <= sc.where.line) &&
			(isLocal || !sc.precedes(described.Field("var"), v.line) || sc.mentions(global))
}

// precedes reports whether the function stands above a definition in the same file.
func (sc *Scope) precedes(definition ir.Metadata, line int) bool {
	own := sc.m.Node(sc.f.Global.Subprogram)
	return int64(line) > number(own.Field("line")) && sc.m.Node(definition).Field("file") == own.Field("file")
}

// mentions reports whether the function's code has a global's name in it, which must then have been declared.
func (sc *Scope) mentions(global *ir.Global) bool {
	for v := range sc.f.AllInstrs() {
		for _, operand := range sc.f.Args(v) {
			for sc.f.IsConst(operand) && sc.f.Op(operand) == ir.OpGEP {
				operand = sc.f.Arg(operand, 0)
			}
			if sc.f.GlobalOf(operand) == global {
				return true
			}
		}
	}
	return false
}

// qualified returns the name of a variable of C++ with its namespaces and classes, unless the function is of the same one.
func (sc *Scope) qualified(variable ir.Node, global *ir.Global) string {
	name, owner := variable.Field("name").Text(), variable.Field("scope")
	if member := variable.Field("declaration"); member != "" {
		owner = sc.m.Node(member).Field("scope")
	}
	if owner == sc.owner() {
		return name
	}
	path := name
	for scope, depth := sc.m.Node(owner), 0; isOwner(scope) && depth < maxNesting; scope, depth = sc.m.Node(scope.Field("scope")), depth+1 {
		if outer := scope.Field("name").Text(); outer != "" {
			path = outer + "::" + path
		}
	}
	if path == name && sc.hasRival(name, global) {
		return "::" + name
	}
	return path
}

func isOwner(scope ir.Node) bool {
	return scope.Kind == "DINamespace" || scope.Kind == "DICompositeType"
}

// hasRival reports whether the function's class or namespace may have something else of a global's name.
func (sc *Scope) hasRival(name string, global *ir.Global) bool {
	owner := sc.owner()
	if !isOwner(sc.m.Node(owner)) {
		return false
	}
	mangled := strconv.Itoa(len(name)) + name + "E"
	return sc.hasMember(sc.typeOf(owner), name, maxNesting) || slices.ContainsFunc(sc.m.Globals, func(g *ir.Global) bool {
		return g != global && g.Kind == ir.Variable && strings.HasSuffix(g.Name, mangled)
	})
}

func (s *Func) hasMember(t *Type, name string, depth int) bool {
	return t.kind == record && depth > 0 && slices.ContainsFunc(s.members(t), func(m member) bool {
		return m.name == name || m.name == "" && s.hasMember(m.typ, name, depth/2)
	})
}

// owner returns the class, namespace or file of the function that the scope lies in.
func (sc *Scope) owner() ir.Metadata {
	if len(sc.scopes) == 0 {
		return ""
	}
	return sc.m.Node(sc.scopes[len(sc.scopes)-1]).Field("scope")
}
