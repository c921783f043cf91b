package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func subscript(p *syntax.ParamExp) string {
	if w, ok := p.Index.(*syntax.Word); ok {
		return w.Lit()
	}
	return ""
}

// isList reports whether p is $@ or ${name[@]}.
func isList(p *syntax.ParamExp) bool {
	return p.Param != nil && p.Param.Value == "@" || subscript(p) == "@"
}

func (r *reader) variable(name string) []string {
	switch {
	case name == "PWD":
		return []string{orHole(r.dir)}
	case name == "OLDPWD":
		return []string{orHole(r.oldDir)}
	case name == "@" || name == "*":
		return r.params
	case isNumber(name) && name != "0":
		n, _ := strconv.Atoi(name)
		return []string{item(r.params, n-1)}
	}
	return r.lookUp(r.vars, name).values
}

// item is list[i], unless an earlier item might stand for several.
func item(list []string, i int) string {
	for _, s := range list[:max(0, min(i, len(list)))] {
		if s == hole || strings.Contains(s, wild) {
			return hole
		}
	}
	return at(list, i)
}

// param expands $name and ${name…}.
func (r *reader) param(p *syntax.ParamExp) []string {
	index := subscript(p)
	all := index == "@" || index == "*"
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Index != nil && !all && !isNumber(index) {
		r.followNested(p)
		return []string{hole}
	}
	name := p.Param.Value
	values := r.variable(name)
	if !all && name != "@" && name != "*" {
		n, _ := strconv.Atoi(index)
		values = []string{item(values, n)}
	}
	var out []string
	for _, v := range values {
		if !r.spend(1 + len(v)/blockSize) {
			return []string{hole}
		}
		switch {
		case p.Repl != nil:
			v = replace(v, r.text(p.Repl.Orig), r.text(p.Repl.With), p.Repl.All)
		case p.Exp != nil:
			v = r.operate(name, v, p.Exp.Op, r.text(p.Exp.Word))
		}
		out = append(out, v)
	}
	return out
}

func replace(v, old, with string, all bool) string {
	if !exact(v+old) || old == "" || strings.ContainsAny(old, "*?[") || len(v)+len(with) > maxPath {
		return hole
	}
	if all {
		return strings.ReplaceAll(v, old, with)
	}
	switch old[0] {
	case '#':
		if rest, ok := strings.CutPrefix(v, old[1:]); ok {
			return with + rest
		}
	case '%':
		if rest, ok := strings.CutSuffix(v, old[1:]); ok {
			return rest + with
		}
	}
	return strings.Replace(v, old, with, 1)
}

func (r *reader) operate(name, v string, op syntax.ParExpOperator, arg string) string {
	switch op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return v
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if v != "" {
			return v
		}
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			r.set(name, arg)
		}
		return arg
	}
	if !exact(v+arg) || len(v)+len(arg) > maxPath || !r.spend(len(v)*len(v)*len(arg)/maxPath) {
		return hole
	}
	switch op {
	case syntax.AlternateUnsetOrNull:
		if v == "" {
			return ""
		}
		return arg
	case syntax.UpperAll:
		return strings.ToUpper(v)
	case syntax.LowerAll:
		return strings.ToLower(v)
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		for n := range len(v) + 1 {
			if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
				n = len(v) - n
			}
			cut, kept := v[:n], v[n:]
			if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
				cut, kept = v[len(v)-n:], v[:len(v)-n]
			}
			// Here a star also matches slashes.
			if ok, _ := path.Match(strings.ReplaceAll(arg, "/", "\x01"), strings.ReplaceAll(cut, "/", "\x01")); ok {
				return kept
			}
		}
		return v
	}
	return hole
}
