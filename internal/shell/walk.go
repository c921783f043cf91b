package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The methods here take what a statement would find on its standard input and
// return what it would print. Either may hold holes.

func (r *reader) list(stmts []*syntax.Stmt, stdin string) string {
	var out strings.Builder
	r.resetStatus(r.proven)
	for _, stmt := range stmts {
		r.add(&out, r.stmt(stmt, stdin))
	}
	return out.String()
}

// add appends text, as long as there is room for the work.
func (r *reader) add(b *strings.Builder, text string) {
	if !r.spend(len(text) / blockSize) {
		text = hole
	}
	b.WriteString(text)
}

func (r *reader) subshell(stmts []*syntax.Stmt, stdin string) string {
	defer r.restore(r.state)
	defer r.inChild()()
	return r.list(stmts, stdin)
}

func (r *reader) restore(s state) { r.state = s }

func (r *reader) stmt(s *syntax.Stmt, stdin string) string {
	before := r.progress
	r.resetStatus(before.proven)
	if s == nil || !r.enter() {
		return hole
	}
	defer r.leave()
	if s.Background || s.Coprocess {
		r.out.Background = true
		defer r.restore(r.state)
		defer func() { r.progress = progress{before.proven, before.proven, before.proven, before.exited} }()
	}
	type output struct {
		path   string
		append bool
	}
	var outputs []output
	stdout, diverted := -1, false // which of outputs gets the standard output
	for _, rd := range s.Redirs {
		fd := ""
		if rd.N != nil {
			fd = rd.N.Value
		}
		if text, ok := r.input(rd); ok {
			if fd == "" || fd == "0" {
				stdin = text
			}
			continue
		}
		targets := r.fields(rd.Word)
		target := at(targets, 0)
		isStdout := fd == "1" || fd == "" && rd.Op != syntax.RdrInOut
		if isStdout && target != "/dev/stdout" {
			stdout, diverted = -1, true
		}
		if len(targets) != 1 || rd.Op == syntax.DplOut && (target == "-" || isNumber(strings.TrimSuffix(target, "-"))) {
			continue
		}
		if isStdout {
			stdout = len(outputs)
		}
		outputs = append(outputs, output{r.target(target), rd.Op == syntax.AppOut || rd.Op == syntax.AppAll})
	}
	first := len(r.out.Flow.Steps)
	r.resetStatus(before.proven)
	out := r.command(s.Cmd, stdin)
	if len(s.Redirs) > 0 { // one that fails keeps the command from running
		r.ifFailed &= before.proven
	}
	r.proven = r.ifSucceeded & r.ifFailed
	if s.Negated {
		r.ifSucceeded, r.ifFailed = r.ifFailed, r.ifSucceeded
	}
	defer r.ownRedirections(s, first, len(r.out.Flow.Changes))
	r.program = ""
	for i, o := range outputs {
		text := hole
		if i == stdout {
			text = out
		}
		r.writeText(o.path, text, o.append)
	}
	if diverted {
		return ""
	}
	return out
}

// input returns the text that a redirection feeds in, if it is of that kind.
func (r *reader) input(rd *syntax.Redirect) (string, bool) {
	switch rd.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return r.heredoc(rd), true
	case syntax.WordHdoc:
		return r.text(rd.Word) + "\n", true
	case syntax.DplIn:
		r.text(rd.Word)
		return hole, true
	case syntax.RdrIn:
		name := at(r.fields(rd.Word), 0)
		r.read(name)
		return r.content(name, hole), true
	}
	return "", false
}

func (r *reader) command(cmd syntax.Command, stdin string) string {
	switch cmd.(type) {
	case *syntax.CallExpr, *syntax.Block, *syntax.Subshell, *syntax.BinaryCmd, *syntax.IfClause, *syntax.TimeClause:
	default:
		defer r.resetStatus(r.proven)
	}
	switch c := cmd.(type) {
	case nil:
		return ""
	case *syntax.CallExpr:
		return r.simple(c, stdin)
	case *syntax.Block:
		return r.list(c.Stmts, stdin)
	case *syntax.Subshell:
		return r.subshell(c.Stmts, stdin)
	case *syntax.BinaryCmd:
		return r.chain(c, stdin)
	case *syntax.IfClause:
		var branches [][]*syntax.Stmt
		var starts []StepSet
		for ; c != nil; c = c.Else {
			r.list(c.Cond, stdin)
			branches = append(branches, c.Then)
			starts = append(starts, r.ifSucceeded)
			r.proven = r.ifFailed
			if c.Else == nil && len(c.Cond) > 0 {
				branches = append(branches, nil)
				starts = append(starts, r.ifFailed)
			}
		}
		r.branches(stdin, starts, branches...)
	case *syntax.CaseClause:
		r.text(c.Word)
		var branches [][]*syntax.Stmt
		for _, item := range c.Items {
			branches = append(branches, item.Stmts)
		}
		r.branches(stdin, slices.Repeat([]StepSet{r.proven}, len(branches)+1), append(branches, nil)...)
	case *syntax.WhileClause:
		r.repeat(slices.Concat(c.Cond, c.Do))
	case *syntax.ForClause:
		return r.loop(c, stdin)
	case *syntax.FuncDecl:
		if c.Name != nil {
			r.funcs[c.Name.Value] = c.Body
		}
		return ""
	case *syntax.DeclClause:
		r.declare(c)
		return ""
	case *syntax.TimeClause:
		return r.stmt(c.Stmt, stdin)
	case *syntax.CoprocClause:
		r.out.Background = true
		r.subshell([]*syntax.Stmt{c.Stmt}, hole)
	default:
		r.followNested(c)
	}
	return hole
}

// chain follows a run of &&, || or |. It takes it that commands succeed.
func (r *reader) chain(c *syntax.BinaryCmd, stdin string) string {
	isPipe := func(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }
	links := []*syntax.BinaryCmd{c}
	for r.spend(1) {
		left, ok := c.X.Cmd.(*syntax.BinaryCmd)
		if !ok || len(c.X.Redirs) > 0 || isPipe(left) != isPipe(c) {
			break
		}
		c = left
		links = append(links, c)
	}
	base := r.state
	var out strings.Builder
	var last string
	if isPipe(c) {
		last = r.subshell([]*syntax.Stmt{c.X}, stdin)
	} else {
		last = r.stmt(c.X, stdin)
	}
	for _, link := range slices.Backward(links) {
		switch left := r.progress; {
		case isPipe(link):
			last = r.subshell([]*syntax.Stmt{link.Y}, last)
			if base.pipefail {
				r.ifSucceeded |= left.ifSucceeded
			}
		case link.Op == syntax.AndStmt:
			r.add(&out, last)
			r.proven = left.ifSucceeded
			last = r.stmt(link.Y, stdin)
			r.ifFailed &= left.ifFailed
		default:
			succeeded := r.state
			r.proven = left.ifFailed
			r.stmt(link.Y, stdin)
			r.ifSucceeded &= left.ifSucceeded
			last = hole
			if exits([]*syntax.Stmt{link.Y}) {
				r.state = succeeded
			} else {
				r.merge(base, succeeded)
			}
		}
	}
	r.add(&out, last)
	return out.String()
}

// branches follows each branch from the same state. starts holds, for each, the
// steps that have succeeded if it is taken.
func (r *reader) branches(stdin string, starts []StepSet, branches ...[]*syntax.Stmt) {
	base, merged, first := r.state, r.state, true
	ifSucceeded, ifFailed := unreachable, unreachable
	for i, branch := range branches {
		r.state, r.proven = base, starts[i]
		r.list(branch, stdin)
		ifSucceeded, ifFailed = ifSucceeded&r.ifSucceeded, ifFailed&r.ifFailed
		if exits(branch) {
			continue
		}
		if !first {
			r.merge(base, merged)
		}
		merged, first = r.state, false
	}
	r.state, r.ifSucceeded, r.ifFailed = merged, ifSucceeded, ifFailed
}

// exits reports whether what follows stmts is skipped.
func exits(stmts []*syntax.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	switch c := stmts[len(stmts)-1].Cmd.(type) {
	case *syntax.Block:
		return exits(c.Stmts)
	case *syntax.CallExpr:
		return len(c.Args) > 0 && has("exit return continue", c.Args[0].Lit())
	}
	return false
}

// repeat follows a body that runs any number of times: once as things stand,
// and once more without whatever that changed.
func (r *reader) repeat(body []*syntax.Stmt) {
	base := r.state
	r.list(body, hole)
	after := r.state
	r.merge(base, base)
	if r.vars != after.vars || r.dir != base.dir {
		r.list(body, hole)
		r.merge(base, base)
	}
}

func (r *reader) loop(c *syntax.ForClause, stdin string) string {
	iter, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		r.followNested(c.Loop)
		r.repeat(c.Do)
		return hole
	}
	items := r.params
	if iter.InPos.IsValid() {
		items = r.fields(iter.Items...)
	}
	if c.Select {
		items = []string{hole}
	}
	var out strings.Builder
	for _, item := range items {
		if !r.spend(1) {
			break
		}
		r.set(iter.Name.Value, item)
		if exact(item) {
			r.add(&out, r.list(c.Do, stdin))
		} else {
			r.repeat(c.Do)
			out.WriteString(hole)
		}
	}
	return out.String()
}

// followNested follows the substitutions in a test or in arithmetic, and forgets
// the variables that the arithmetic assigns.
func (r *reader) followNested(node syntax.Node) {
	forget := func(x syntax.ArithmExpr) {
		if w, ok := x.(*syntax.Word); ok {
			r.set(w.Lit(), hole)
		}
	}
	nodes := 0
	syntax.Walk(node, func(n syntax.Node) bool {
		nodes++
		if nodes > maxFields || !r.spend(1) {
			r.opaque()
			return false
		}
		switch n := n.(type) {
		case *syntax.CmdSubst:
			r.subshell(n.Stmts, hole)
			return false
		case *syntax.ProcSubst:
			r.subshell(n.Stmts, hole)
			return false
		case *syntax.UnaryArithm:
			if n.Op == syntax.Inc || n.Op == syntax.Dec {
				forget(n.X)
			}
		case *syntax.BinaryArithm:
			if op := n.Op.String(); strings.HasSuffix(op, "=") && !has("== != <= >=", op) {
				forget(n.X)
			}
		}
		return true
	})
}

func (r *reader) simple(c *syntax.CallExpr, stdin string) string {
	args := r.fields(c.Args...)
	before := r.vars
	for _, a := range c.Assigns {
		if a.Name != nil {
			r.assign(a, len(args) > 0)
		}
	}
	r.resetStatus(r.proven)
	if len(args) == 0 {
		return ""
	} else if args[0] == "exit" {
		defer r.exit(args[1:])
	}
	defer func() {
		for _, a := range c.Assigns {
			if a.Name != nil {
				r.bind(r.lookUp(before, a.Name.Value))
			}
		}
	}()
	if body := r.funcs[args[0]]; body != nil {
		return r.function(args[0], body, args[1:], stdin)
	}
	return r.run(args, stdin)
}

func (r *reader) function(name string, body *syntax.Stmt, args []string, stdin string) string {
	defer r.resetStatus(r.proven) // it may return early
	base := r.state
	r.params = args
	delete(r.funcs, name) // a call to itself is then an unknown program
	out := r.stmt(body, stdin)
	r.funcs[name] = body
	r.params = base.params
	// A variable that it changed may have been local.
	for b := r.vars; b != nil && b != base.vars && r.spend(1); b = b.next {
		if known(at(r.lookUp(base.vars, b.name).values, 0)) {
			r.set(b.name, hole)
		}
	}
	return out
}
