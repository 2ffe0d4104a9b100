package infer_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file evaluates properties of ints, bools and []ints, with no help from the package.

// rewrites turn the text of a property into Go.
var rewrites = []struct {
	pattern *regexp.Regexp
	to      string
}{
	{regexp.MustCompile(`(\S+) not in (\S+)`), "!slices.Contains($2, $1)"},
	{regexp.MustCompile(`(\S+) in \{(.*)\}`), "slices.Contains(list($2), $1)"},
	{regexp.MustCompile(`(\S+) == (\S+) with (\S+) in front`), "$1 == slices.Insert($2, 0, $3)"},
	{regexp.MustCompile(`(\S+) == (\S+) without its last`), "$1 == $2[:len($2)-1]"},
	{regexp.MustCompile(`(\S+) == (\S+) without index (\S+)`), "$1 == slices.Concat($2[:$3], $2[$3+1:])"},
	{regexp.MustCompile(`(\S+) == (\S+) reversed`), "$1 == reversed($2)"},
	{regexp.MustCompile(`(\S+) == (\S+) plus (\S+), in any order`), "slices.Sorted($1) == slices.Sorted(append($2, $3))"},
	{regexp.MustCompile(`(\S+) == (\S+) minus (\S+), in any order`), "slices.Sorted($2) == slices.Sorted(append($1, $3))"},
	{regexp.MustCompile(`(\S+) == (\S+), in any order`), "slices.Sorted($1) == slices.Sorted($2)"},
	{regexp.MustCompile(`(\S+) in (\S+)`), "slices.Contains($2, $1)"},
	{regexp.MustCompile(`(\S+) is sorted downwards`), "slices.IsSortedFunc($1)"},
	{regexp.MustCompile(`(\S+) is sorted`), "slices.IsSorted($1)"},
	{regexp.MustCompile(`(\S+) has no duplicates`), "len(slices.Compact(slices.Sorted($1))) == len($1)"},
	{regexp.MustCompile(`old\((\w+)\)`), "old_$1"},
	{regexp.MustCompile(`(.*) <=> (.*)`), "($1) == ($2)"},
	{regexp.MustCompile(`(.*) ==> (.*)`), "!($1) || ($2)"},
}

func textAsGo(text string) string {
	for _, r := range rewrites {
		text = r.pattern.ReplaceAllString(text, r.to)
	}
	return text
}

// A scope has values by name. Numbers are evaluated as float64.
type scope map[string]any

func (s scope) holds(code string) (holds bool, err error) {
	e, err := parser.ParseExpr(code)
	if err != nil {
		return false, err
	}
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return s.eval(e).(bool), nil
}

func (s scope) number(e ast.Expr) float64 { return s.eval(e).(float64) }
func (s scope) list(e ast.Expr) []float64 { return slices.Clip(s.eval(e).([]float64)) }

func (s scope) eval(e ast.Expr) any {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.eval(e.X)
	case *ast.BasicLit:
		n, _ := strconv.ParseFloat(e.Value, 64)
		return n
	case *ast.Ident:
		return s.lookUp(e.Name)
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return !s.eval(e.X).(bool)
		}
		return -s.number(e.X)
	case *ast.IndexExpr:
		return s.list(e.X)[int(s.number(e.Index))]
	case *ast.SliceExpr:
		list := s.list(e.X)
		if e.High != nil {
			list = list[:int(s.number(e.High))]
		}
		if e.Low != nil {
			list = list[int(s.number(e.Low)):]
		}
		return list
	case *ast.CallExpr:
		return s.call(strings.ToLower(strings.TrimPrefix(types.ExprString(e.Fun), "slices.")), e.Args)
	}
	return s.binary(e.(*ast.BinaryExpr))
}

func (s scope) lookUp(name string) any {
	switch v := s[name].(type) {
	case int:
		return float64(v)
	case []int:
		list := []float64{}
		for _, x := range v {
			list = append(list, float64(x))
		}
		return list
	}
	return s[name].(bool)
}

func (s scope) equal(x, y ast.Expr) bool {
	if list, ok := s.eval(x).([]float64); ok {
		return slices.Equal(list, s.list(y))
	}
	return reflect.DeepEqual(s.eval(x), s.eval(y))
}

func (s scope) binary(e *ast.BinaryExpr) any {
	switch e.Op {
	case token.LAND:
		return s.eval(e.X).(bool) && s.eval(e.Y).(bool)
	case token.LOR:
		return s.eval(e.X).(bool) || s.eval(e.Y).(bool)
	case token.EQL:
		return s.equal(e.X, e.Y)
	case token.NEQ:
		return !s.equal(e.X, e.Y)
	}
	x, y := s.number(e.X), s.number(e.Y)
	return map[token.Token]any{
		token.ADD: x + y, token.SUB: x - y, token.MUL: x * y,
		token.LSS: x < y, token.LEQ: x <= y, token.GTR: x > y, token.GEQ: x >= y,
	}[e.Op]
}

func (s scope) call(name string, args []ast.Expr) any {
	switch name {
	case "int", "float64", "clip", "clone", "values":
		return s.eval(args[0])
	case "list":
		var list []float64
		for _, a := range args {
			list = append(list, s.number(a))
		}
		return list
	}
	list := slices.Clone(s.list(args[0]))
	switch name {
	case "len":
		return float64(len(list))
	case "min":
		return slices.Min(list)
	case "max":
		return slices.Max(list)
	case "last":
		return list[len(list)-1]
	case "sum":
		total := 0.0
		for _, x := range list {
			total += x
		}
		return total
	case "equal":
		return s.equal(args[0], args[1])
	case "contains":
		return slices.Contains(list, s.number(args[1]))
	case "append":
		return append(list, s.number(args[1]))
	case "insert":
		return slices.Insert(list, int(s.number(args[1])), s.number(args[2]))
	case "concat":
		return append(list, s.list(args[1])...)
	case "compact":
		return slices.Compact(list)
	case "sorted":
		slices.Sort(list)
		return list
	case "issorted":
		return slices.IsSorted(list)
	case "issortedfunc":
		slices.Reverse(list)
		return slices.IsSorted(list)
	case "reversed":
		slices.Reverse(list)
		return list
	}
	panic("unknown function " + name)
}
