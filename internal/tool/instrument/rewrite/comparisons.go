package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gombat/gombat/internal/engine/probe"
)

var comparisonHooks = map[token.Token]string{
	token.EQL: "Equal", token.NEQ: "Equal", token.LSS: "Less", token.LEQ: "AtMost", token.GTR: "Greater", token.GEQ: "AtLeast",
}

// textFunctions has the functions of packages bytes and strings that look for their second argument in their first.
var textFunctions = strings.Fields(`Equal EqualFold Compare HasPrefix HasSuffix Contains Index LastIndex Count Cut CutPrefix CutSuffix
	TrimPrefix TrimSuffix Split SplitAfter SplitSeq SplitAfterSeq`)

// otherComparers has the hooks for the arguments of other functions that compare two.
var otherComparers = map[string]string{
	"crypto/subtle.ConstantTimeCompare": "Bytes", "crypto/hmac.Equal": "Bytes",
	"cmp.Compare": "Operands", "cmp.Less": "Operands", "slices.Equal": "Operands", "slices.Compare": "Operands",
}

// planComparison has the operands of a node recorded, if it compares some that the search can use.
func (r *rewriter) planComparison(n ast.Node, outer []ast.Node) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		ordered := n.Op != token.EQL && n.Op != token.NEQ
		if comparisonHooks[n.Op] != "" && r.areRecordable(n.X, n.Y, ordered) && !r.testsLoopIndex(n, outer) && !r.precedesCall(n, outer) {
			r.comparisons[n] = r.newSite(n.X, n.Y, ordered)
		}
	case *ast.SwitchStmt:
		if n.Tag != nil && !r.isConstant(n.Tag) && isRecordable(r.Info.TypeOf(n.Tag), false) {
			r.planSwitch(n)
		}
	case *ast.CallExpr:
		if len(outer) > 0 {
			if _, isStatement := outer[len(outer)-1].(*ast.GoStmt); isStatement { // whose rewrite may take the arguments apart
				return
			}
		}
		r.planComparingCall(n)
	}
}

// comparison keeps what lies around the operator, which may be comments and a line break.
func (r *rewriter) comparison(n *ast.BinaryExpr) string {
	site, planned := r.comparisons[n]
	if !planned {
		return ""
	}
	test := token.EQL
	if n.Op == token.NEQ {
		test = token.NEQ
	}
	left, right := r.span(n, n.Pos(), n.OpPos), r.span(n, n.OpPos+token.Pos(len(n.Op.String())), n.End())
	return fmt.Sprintf("%s.%s(%s, %d, %s,%s) %s %[1]s.True", hooks, comparisonHooks[n.Op], probeVariable, site, left, right, test)
}

func (r *rewriter) planComparingCall(n *ast.CallExpr) {
	f := typeutil.StaticCallee(r.Info, n)
	if f == nil || f.Pkg() == nil || f.Signature().Recv() != nil || len(n.Args) != 2 {
		return
	}
	a, b, hook := n.Args[0], n.Args[1], otherComparers[f.FullName()]
	if slices.Contains(textFunctions, f.Name()) && hook == "" {
		hook = map[string]string{"bytes": "Bytes", "strings": "Operands"}[f.Pkg().Path()]
	}
	if hook == "" || r.isLiteral(a) && r.isLiteral(b) || r.Info.Types[a].IsNil() || r.Info.Types[b].IsNil() {
		return
	}
	if hook == "Operands" {
		_, isInferred := ast.Unparen(n.Fun).(*ast.SelectorExpr)
		slice, isSlice := r.underlying(a).(*types.Slice)
		if !isInferred || !types.Identical(r.Info.TypeOf(a), r.Info.TypeOf(b)) || isSlice && !isByte(slice.Elem()) {
			return
		}
	}
	r.before[a] = fmt.Sprintf("%s.%s(%s, %d, ", hooks, hook, probeVariable, r.newSite(a, b, f.Name() == "Compare" || f.Name() == "Less"))
	r.after[b] = ")"
}

func (r *rewriter) planSwitch(n *ast.SwitchStmt) {
	tagType, site := r.Info.TypeOf(n.Tag), r.nextSite()
	var constants []byte
	var others []ast.Expr
	for _, clause := range n.Body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			switch value := r.Info.Types[e].Value; {
			case !types.Identical(r.Info.TypeOf(e), tagType):
			case value == nil && !r.mayBeUntyped(e):
				others = append(others, e)
			case value != nil:
				constants = appendCase(constants, value, r.underlying(n.Tag))
				r.nextSite()
			}
		}
	}
	if constants == nil && others == nil {
		return
	}
	r.before[n.Tag], r.after[n.Tag] = fmt.Sprintf("%s.Switch(%s, %d, %q, ", hooks, probeVariable, site, constants), ")"
	for _, e := range others {
		r.before[e], r.after[e] = fmt.Sprintf("%s.Case(%s, %d, %d, ", hooks, probeVariable, r.nextSite(), site), ")"
	}
}

func appendCase(cases []byte, value constant.Value, tagType types.Type) []byte {
	if value.Kind() == constant.String {
		return probe.AppendTextCase(cases, constant.StringVal(value))
	}
	if basic, ok := tagType.(*types.Basic); ok && basic.Info()&types.IsFloat != 0 {
		f, _ := constant.Float64Val(value)
		return probe.AppendNumberCase(cases, math.Float64bits(f))
	}
	bits, fits := constant.Uint64Val(constant.ToInt(value))
	if !fits {
		negative, _ := constant.Int64Val(constant.ToInt(value))
		bits = uint64(negative)
	}
	return probe.AppendNumberCase(cases, bits)
}

// nextSite never returns 0, which a recorder takes for no switch.
func (r *rewriter) nextSite() probe.Site {
	r.Numbering.sites++
	return probe.Site(r.Numbering.sites) * probe.SiteStep
}

func (r *rewriter) newSite(a, b ast.Expr, ordered bool) probe.Site {
	site := r.nextSite()
	if r.isLiteral(a) {
		site |= probe.ConstantLeft
	} else if r.isLiteral(b) {
		site |= probe.ConstantRight
	}
	if ordered {
		site |= probe.Ordered
	}
	return site
}

// isLiteral reports whether an expression is a constant, a conversion of one, or a literal that lists some.
func (r *rewriter) isLiteral(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if r.Info.Types[e.Fun].IsType() {
			return r.isLiteral(e.Args[0])
		}
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(element ast.Expr) bool { return !r.isConstant(element) })
	}
	return r.isConstant(e)
}

func (r *rewriter) areRecordable(a, b ast.Expr, ordered bool) bool {
	return types.Identical(r.Info.TypeOf(a), r.Info.TypeOf(b)) && isRecordable(r.Info.TypeOf(a), ordered) && (!r.isLiteral(a) || !r.isLiteral(b))
}

// isRecordable reports whether a type may be of a probe.Kind. For a type parameter, that is decided at run time.
func isRecordable(t types.Type, ordered bool) bool {
	if _, isParameter := types.Unalias(t).(*types.TypeParam); isParameter {
		return ordered || types.Comparable(t)
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsOrdered != 0
	case *types.Array:
		return isByte(t.Elem())
	}
	return false
}

func isByte(t types.Type) bool { return types.Identical(t.Underlying(), types.Typ[types.Byte]) }

// testsLoopIndex reports whether a comparison is in the condition of a loop, and has a variable that the loop steps.
func (r *rewriter) testsLoopIndex(n *ast.BinaryExpr, outer []ast.Node) bool {
	for _, parent := range slices.Backward(outer) {
		if _, isExpression := parent.(ast.Expr); isExpression {
			continue
		}
		loop, isLoop := parent.(*ast.ForStmt)
		if !isLoop {
			return false
		}
		var stepped []ast.Expr
		switch post := loop.Post.(type) {
		case *ast.IncDecStmt:
			stepped = []ast.Expr{post.X}
		case *ast.AssignStmt:
			stepped = post.Lhs
		}
		return slices.ContainsFunc(stepped, func(index ast.Expr) bool { return r.sameVariable(index, n.X) || r.sameVariable(index, n.Y) })
	}
	return false
}

func (r *rewriter) sameVariable(a, b ast.Expr) bool {
	x, isName := ast.Unparen(a).(*ast.Ident)
	y, isAlsoName := ast.Unparen(b).(*ast.Ident)
	return isName && isAlsoName && r.Info.Uses[x] == r.Info.Uses[y]
}

// precedesCall reports whether a call follows a comparison in one expression or list, as in "return n == 0, next()".
// The compiler reads variables after such calls, whereas a hook would read them before.
func (r *rewriter) precedesCall(n ast.Expr, outer []ast.Node) bool {
	for _, parent := range slices.Backward(outer) {
		var siblings []ast.Expr
		switch parent := parent.(type) {
		case *ast.BinaryExpr:
			if parent.Op == token.LAND || parent.Op == token.LOR {
				return false
			}
			siblings = []ast.Expr{parent.Y}
		case *ast.CallExpr:
			siblings = parent.Args
		case *ast.CompositeLit:
			siblings = parent.Elts
		case *ast.KeyValueExpr:
			siblings = []ast.Expr{parent.Value}
		case *ast.ReturnStmt:
			siblings = parent.Results
		case *ast.AssignStmt:
			siblings = parent.Rhs
		case *ast.ValueSpec:
			siblings = parent.Values
		case ast.Stmt:
			return false
		}
		if slices.ContainsFunc(siblings, func(e ast.Expr) bool { return e.Pos() >= n.End() && r.hasEffects(e) }) {
			return true
		}
	}
	return false
}
