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
	phrase := Phrase{Text: v.name, typ: sc.typeOf(v.typ), isObject: true}
	if isLocal {
		return phrase, !v.artificial && !sc.declared[v.name] && !sc.hides(v.name, max(v.line, 1), described.Field("var")) &&
			slices.Contains(sc.scopes, v.scope) && v.line <= sc.where.line && sc.isMentionedAround(global)
	}
	return phrase, !v.artificial && !sc.declares(v.name) && (!sc.precedes(described.Field("var"), v.line) || sc.mentions(global, nil))
}

// isMentionedAround reports whether a local static is seen to be in scope. Debug information does not say which block has it, but
// it is in scope if a block that is still open names it, or the loop that is being entered does.
func (sc *Scope) isMentionedAround(static *ir.Global) bool {
	return sc.mentions(static, func(v ir.Value) bool {
		p, st := sc.positionOf(v), sc.entered
		return v == sc.At || p.frame == sc.where.frame && slices.Contains(sc.scopes, p.scope) ||
			st != nil && (p.scope == "" || p.frame == st.start.frame && p.compare(st.start) >= 0 && p.compare(st.end) <= 0)
	})
}

// precedes reports whether the function stands above a definition in the same file.
func (sc *Scope) precedes(definition ir.Metadata, line int) bool {
	own := sc.m.Node(sc.f.Global.Subprogram)
	return int64(line) > number(own.Field("line")) && sc.m.Node(definition).Field("file") == own.Field("file")
}

// mentions reports whether the function's code has a global's name in it, which must then have been declared.
// If where is set, only the instructions that it accepts count.
func (sc *Scope) mentions(global *ir.Global, where func(ir.Value) bool) bool {
	for v := range sc.f.AllInstrs() {
		for _, operand := range sc.f.Args(v) {
			for sc.f.IsConst(operand) && sc.f.Op(operand) == ir.OpGEP {
				operand = sc.f.Arg(operand, 0)
			}
			if sc.f.GlobalOf(operand) == global && (where == nil || where(v)) {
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
	if owner == sc.owner() && !sc.declares(name) {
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

// hasRival reports whether the function, or a class, a namespace or a function around it, may have something else of a global's name.
func (sc *Scope) hasRival(name string, global *ir.Global) bool {
	for owner, depth := sc.owner(), 0; owner != "" && depth < maxNesting; owner, depth = sc.m.Node(owner).Field("scope"), depth+1 {
		if sc.has(owner, name, maxNesting) {
			return true
		}
	}
	mangled := strconv.Itoa(len(name)) + name + "E"
	return sc.declares(name) || isOwner(sc.m.Node(sc.owner())) && slices.ContainsFunc(sc.m.Globals, func(g *ir.Global) bool {
		return g != global && g.Kind == ir.Variable && strings.HasSuffix(g.Name, mangled)
	})
}

// has reports whether debug information shows a name in a namespace, a function, or a class and its bases.
func (s *Func) has(owner ir.Metadata, name string, depth int) bool {
	node := s.m.Node(owner)
	if depth == 0 || !isOwner(node) && node.Kind != "DISubprogram" {
		return false
	}
	declared := slices.Clone(s.m.DeclaredIn(owner))
	for _, list := range []string{"elements", "retainedNodes", "templateParams"} {
		declared = slices.AppendSeq(declared, s.m.Node(node.Field(list)).Operands())
	}
	return slices.ContainsFunc(declared, func(md ir.Metadata) bool {
		item := s.m.Node(md)
		isBase := item.Field("tag") == "DW_TAG_inheritance" || item.Field("tag") == "DW_TAG_member" && item.Field("name") == ""
		return slices.Contains(s.namesOf(item), name) || isBase && s.has(s.withoutTypedefs(item.Field("baseType")), name, depth/2)
	})
}

func (s *Func) withoutTypedefs(t ir.Metadata) ir.Metadata {
	for depth := 0; s.m.Node(t).Field("tag") == "DW_TAG_typedef" && depth < maxNesting; depth++ {
		t = s.m.Node(t).Field("baseType")
	}
	return t
}

// owner returns the class, namespace or file of the function that the scope lies in.
func (sc *Scope) owner() ir.Metadata {
	if len(sc.scopes) == 0 {
		return ""
	}
	return sc.m.Node(sc.scopes[len(sc.scopes)-1]).Field("scope")
}
