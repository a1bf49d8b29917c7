package loopform

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// Each run of llvm.experimental.noalias.scope.decl begins a new instance of its scope, and the promise
// of !alias.scope and !noalias holds only within one instance. An optimiser compares the nodes alone,
// so a declaration and its copy must not share one.

const (
	inScopes    = "alias.scope"
	notInScopes = "noalias"
)

// renewScopes gives the copies new scopes for those that the originals declare. Any other access in
// one of those may now follow either declaration, so it loses its promise.
func (c Copy) renewScopes(f *ir.Func, originals []ir.Value) {
	renewed := map[ir.Metadata]ir.Metadata{}
	for _, v := range originals {
		for scope := range f.Module.Node(declaredScopes(f, v)).Operands() {
			if renewed[scope] == "" {
				renewed[scope] = f.DistinctNode(afterFirst(f, scope)...)
			}
		}
	}
	if len(renewed) == 0 {
		return
	}
	for _, v := range originals {
		copied := c.Values[v]
		if list, changed := renewList(f, declaredScopes(f, v), renewed); changed {
			f.SetArg(copied, 0, f.MetadataArg(list))
		}
		for _, kind := range [...]string{inScopes, notInScopes} {
			if list, changed := renewList(f, f.Metadata(v, kind), renewed); changed {
				f.SetMetadata(copied, kind, list)
			}
		}
	}
	for v := range f.AllInstrs() {
		if c.Values[v] != 0 {
			continue
		}
		// The list goes whole: with fewer scopes in !alias.scope, more accesses would count as apart.
		for _, kind := range [...]string{inScopes, notInScopes} {
			if _, mentions := renewList(f, f.Metadata(v, kind), renewed); mentions {
				f.SetMetadata(v, kind, "")
			}
		}
	}
}

// declaredScopes returns the list of the scopes that v declares, or none.
func declaredScopes(f *ir.Func, v ir.Value) ir.Metadata {
	if f.Intrinsic(v) != ir.NoAliasScopeDecl || len(f.CallArgs(v)) != 1 || f.Op(f.Arg(v, 0)) != ir.OpMetadata {
		return ""
	}
	return ir.Metadata(f.Literal(f.Arg(v, 0)))
}

func renewList(f *ir.Func, list ir.Metadata, renewed map[ir.Metadata]ir.Metadata) (_ ir.Metadata, changed bool) {
	if list == "" {
		return "", false
	}
	scopes := slices.Collect(f.Module.Node(list).Operands())
	for i, scope := range scopes {
		if fresh := renewed[scope]; fresh != "" {
			scopes[i], changed = fresh, true
		}
	}
	return ir.Tuple(scopes...), changed
}

// PromiseApart marks each pair of accesses as never touching a common byte, from a position that
// dominates them all until that is reached again.
func PromiseApart(f *ir.Func, at ir.Position, pairs [][2]ir.Value) {
	extend := func(v ir.Value, kind string, scope ir.Metadata) {
		if scopes := slices.Collect(f.Module.Node(f.Metadata(v, kind)).Operands()); !slices.Contains(scopes, scope) {
			f.SetMetadata(v, kind, ir.Tuple(append(scopes, scope)...))
		}
	}
	var domain ir.Metadata
	scopes := map[ir.Value]ir.Metadata{}
	for _, pair := range pairs {
		if domain == "" {
			domain = f.DistinctNode()
		}
		if scopes[pair[0]] == "" {
			scopes[pair[0]] = f.DistinctNode(domain)
			extend(pair[0], inScopes, scopes[pair[0]])
			f.Builder(at).Intrinsic(ir.NoAliasScopeDecl, ir.Void, []ir.Value{f.MetadataArg(ir.Tuple(scopes[pair[0]]))}, "")
		}
		extend(pair[1], notInScopes, scopes[pair[0]])
	}
}
