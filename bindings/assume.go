package bindings

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"scevscript/engine"
)

func declareAssumptions(r *registry) {
	method(r, "assuming(*conditions)",
		"A view of the function in which the conditions hold on entry; its loops and values give answers that rest on them, and "+
			"cannot be edited. A condition is an `i1` expression, or text about parameters such as `\"0 < n and n % 4 == 0\"`. In "+
			"text, `<`, `<=`, `>` and `>=` are signed, `/` and `%` are unsigned, and any predicate can be called, as in `ult(n, 100)`.", assuming)
	field(r, "assumptions", "The conditions on which its answers rest: empty, unless it came from `assuming`.", engine.Function.Assumptions)
}

func assuming(c *call, f engine.Function) (any, error) {
	var given []starlark.Value
	if err := c.unpack(&given); err != nil {
		return nil, err
	}
	var conditions []engine.Expr
	for _, v := range given {
		if e, ok := as[engine.Expr](v); ok {
			conditions = append(conditions, e)
			continue
		}
		text, ok := starlark.AsString(v)
		if !ok {
			return nil, wrongType(v, "string or expr")
		}
		parsed, err := c.parseConditions(f, text)
		if err != nil {
			return nil, fmt.Errorf("cannot assume %q: %w", text, err)
		}
		conditions = append(conditions, parsed...)
	}
	return f.Assuming(conditions...)
}

// A conditionReader turns the syntax of a condition into expressions over a function's parameters.
// Its terms are ints or expressions, as scripts see them, so that they follow the same rules.
type conditionReader struct {
	host     *Host
	function engine.Function
}

func (h *Host) parseConditions(f engine.Function, text string) ([]engine.Expr, error) {
	if len(text) > maxConditionBytes {
		return nil, fmt.Errorf("it is over the limit of %d bytes", maxConditionBytes)
	}
	tree, err := dialect().ParseExpr("", quoteIRNames(strings.ReplaceAll(text, "&&", " and ")), 0)
	if syntaxError := (syntax.Error{}); errors.As(err, &syntaxError) {
		return nil, errors.New(syntaxError.Msg)
	} else if err != nil {
		return nil, err
	}
	return conditionReader{h, f}.conditions(tree)
}

// quoteIRNames turns names such as %0 and %n.addr into string literals. A % after an operand is the
// remainder.
func quoteIRNames(text string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, "%")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		sofar := strings.TrimSpace(b.String())
		text = after
		if sofar == "" || strings.ContainsAny(sofar[len(sofar)-1:], "(,+-*/%<>=") || strings.HasSuffix(sofar, " and") {
			text = strings.TrimLeftFunc(after, func(r rune) bool { return isNameRune(r) || r == '.' })
			b.WriteString(strconv.Quote(after[:len(after)-len(text)]))
		} else {
			b.WriteByte('%')
		}
	}
}

func (r conditionReader) conditions(tree syntax.Expr) ([]engine.Expr, error) {
	switch node := tree.(type) {
	case *syntax.ParenExpr:
		return r.conditions(node.X)
	case *syntax.CallExpr:
		if name, ok := node.Fn.(*syntax.Ident); ok && len(node.Args) == 2 {
			return r.comparison(name.Name, node.Args[0], node.Args[1])
		}
	case *syntax.BinaryExpr:
		if node.Op == syntax.AND {
			left, err := r.conditions(node.X)
			if err != nil {
				return nil, err
			}
			right, err := r.conditions(node.Y)
			return append(left, right...), err
		}
		predicates := map[syntax.Token]string{syntax.EQL: "eq", syntax.NEQ: "ne", syntax.LT: "slt", syntax.LE: "sle", syntax.GT: "sgt", syntax.GE: "sge"}
		if predicate, ok := predicates[node.Op]; ok {
			return r.comparison(predicate, node.X, node.Y)
		}
	}
	return nil, errors.New("write comparisons joined by \"and\", such as 0 < n and n <= 1024")
}

func (r conditionReader) comparison(predicate string, left, right syntax.Expr) ([]engine.Expr, error) {
	terms, err := r.terms(left, right)
	if err != nil {
		return nil, err
	}
	sides, err := toExprs(engine.Function{}, terms...)
	if err != nil {
		return nil, err
	}
	for i, term := range terms {
		if n, ok := term.(starlark.Int); ok && !standsFor(sides[i], n.BigInt(), predicate) {
			return nil, fmt.Errorf("%s is out of range for %s on %s", n, predicate, sides[i].Type())
		}
	}
	condition, err := sides[0].Compare(predicate, sides[1])
	return []engine.Expr{condition}, err
}

// standsFor reports whether the constant e, which n was wrapped to, still means n to the predicate.
func standsFor(e engine.Expr, n *big.Int, predicate string) bool {
	return !strings.HasPrefix(predicate, "u") && e.Signed().Cmp(n) == 0 || !strings.HasPrefix(predicate, "s") && e.Unsigned().Cmp(n) == 0
}

func (r conditionReader) terms(nodes ...syntax.Expr) (terms []starlark.Value, err error) {
	terms = make([]starlark.Value, len(nodes))
	for i, node := range nodes {
		if terms[i], err = r.term(node); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func (r conditionReader) term(tree syntax.Expr) (starlark.Value, error) {
	switch node := tree.(type) {
	case *syntax.ParenExpr:
		return r.term(node.X)
	case *syntax.Ident:
		return r.parameter(node.Name)
	case *syntax.Literal:
		switch value := node.Value.(type) {
		case string:
			return r.parameter(value)
		case int64, *big.Int:
			return r.host.toValue(value)
		}
	case *syntax.UnaryExpr:
		if node.Op == syntax.MINUS {
			return r.arithmetic(syntax.MINUS, &syntax.Literal{Value: int64(0)}, node.X)
		}
	case *syntax.BinaryExpr:
		return r.arithmetic(node.Op, node.X, node.Y)
	}
	return nil, errors.New("only parameters, integers and arithmetic can be compared")
}

func (r conditionReader) arithmetic(op syntax.Token, left, right syntax.Expr) (starlark.Value, error) {
	terms, err := r.terms(left, right)
	if err != nil {
		return nil, err
	}
	divide := engine.Expr.UDiv
	switch op {
	case syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.LTLT:
		return starlark.Binary(op, terms[0], terms[1])
	case syntax.PERCENT:
		divide = engine.Expr.URem
	case syntax.SLASH, syntax.SLASHSLASH:
	default:
		return nil, fmt.Errorf("the operator %s cannot be used here", op)
	}
	sides, err := toExprs(engine.Function{}, terms...)
	if err != nil {
		return nil, err
	}
	result, err := divide(sides[0], sides[1])
	if err != nil {
		return nil, err
	}
	return r.host.toValue(result)
}

// parameter finds a parameter by its name in the IR or in the source.
func (r conditionReader) parameter(name string) (starlark.Value, error) {
	params, err := r.function.Params()
	if err != nil {
		return nil, err
	}
	missing := &engine.NotFoundError{In: r.function.String(), Kind: "parameter", Name: name}
	for _, param := range params {
		if param.Name() != name && param.SourceName() != name {
			missing.Known = append(missing.Known, param.Name(), param.SourceName())
			continue
		}
		e, err := param.SCEV()
		if err != nil {
			return nil, err
		} else if e.IsZero() {
			return nil, fmt.Errorf("%s is neither an integer nor a pointer", name)
		}
		return r.host.toValue(e)
	}
	return nil, missing
}
