package shell

import (
	"slices"
	"strings"
)

// The methods here take the objects that a statement would get from a pipe, as
// text, and return those that it would give. Any of them may hold holes.

// psKeywords start a statement that is made of conditions and blocks.
const psKeywords = "if elseif else switch foreach for while do until try catch finally trap function filter param begin process end"

func psUnknown() []string { return []string{hole} }

// powerShell follows a script in the current PowerShell. One that does not
// parse is followed all the same, since the fault may be the lexer's.
func (r *reader) powerShell(text string) []string {
	if !r.spend(blockSize) {
		return psUnknown()
	}
	lexer := psLexer{rest: r.withinLimit(text)}
	complete := known(lexer.rest)
	tokens := lexer.tokens("", false)
	r.spend(lexer.count)
	if lexer.broken || !complete {
		r.opaque()
		r.exited &= r.proven
	}
	return r.psList(tokens)
}

// cutAt returns the tokens before the first of some operators, that operator, and the rest.
func cutAt(tokens []psToken, operators string) (before []psToken, operator string, after []psToken) {
	if i := slices.IndexFunc(tokens, func(t psToken) bool { return t.is(operators) }); i >= 0 {
		return tokens[:i], tokens[i].text, tokens[i+1:]
	}
	return tokens, "", nil
}

func (r *reader) psList(tokens []psToken) (out []string) {
	r.resetStatus(r.proven)
	if !r.enter() {
		return psUnknown()
	}
	defer r.leave()
	for len(tokens) > 0 {
		var statement []psToken
		statement, _, tokens = cutAt(tokens, ";")
		for len(statement) > 0 && r.spend(len(statement)) {
			var values []string
			values, statement = r.psStatement(statement)
			out = r.extend(out, values)
			r.proven = r.ifSucceeded & r.ifFailed
		}
	}
	return out
}

// extend appends values, as long as there is room for the work.
func (r *reader) extend(list, values []string) []string {
	if !r.spend(len(values)) {
		return psUnknown()
	}
	return append(list, values...)
}

// psStatement follows one statement, and returns what stands after it with no ; between.
func (r *reader) psStatement(tokens []psToken) (out []string, rest []psToken) {
	word := strings.ToLower(tokens[0].text)
	if tokens[0].isKeyword() {
		return psUnknown(), r.psCompound(word, tokens[1:])
	}
	if has("exit return break continue throw", word) {
		out = r.psList(tokens[1:])
		if word == "exit" {
			r.exit(out)
		} else { // it may end the script with status 0, or only a block of it
			r.exited &= r.proven
			r.resetStatus(r.proven)
		}
		return out, nil
	}
	if target, operator, value := cutAt(tokens, "= | && ||"); operator == "=" {
		r.psAssign(target, r.psList(value))
		r.resetStatus(r.proven)
		return nil, nil
	}
	for i := 1; i < len(tokens); i++ {
		if tokens[i].is("&") && !tokens[i-1].is("| && ||") {
			r.inBackground(func() { r.psChain(tokens[:i]) })
			return psUnknown(), tokens[i+1:]
		}
	}
	return r.psChain(tokens), nil
}

// inBackground follows work whose state and status are its own.
func (r *reader) inBackground(follow func()) {
	state, before := r.state, r.progress
	follow()
	r.out.Background, r.state, r.exited = true, state, before.exited
	r.resetStatus(before.proven)
}

// psCompound follows a keyword's statement up to the end of its first block, and returns the rest.
func (r *reader) psCompound(keyword string, tokens []psToken) []psToken {
	previous, before := r.ifSucceeded, r.proven
	defer r.resetStatus(before)
	end := slices.IndexFunc(tokens, func(t psToken) bool { return t.kind == psBlock })
	if end < 0 || keyword == "param" {
		end = min(1, len(tokens))
	}
	head, body, rest := tokens[:end], []psToken(nil), tokens[end:]
	if len(rest) > 0 && rest[0].kind == psBlock {
		body, rest = rest[0].inner, rest[1:]
	}
	var condition []psToken
	if len(head) > 0 {
		condition = head[len(head)-1].inner
	}
	switch {
	case keyword == "foreach" && len(condition) > 2 && strings.EqualFold(condition[1].text, "in"):
		r.psEach(variableOf(condition[0]), r.psList(condition[2:]), body)
		return rest
	case keyword == "if" && len(condition) == 1 && condition[0].text == "$?":
		r.proven = previous
	case has("function filter", keyword) && len(head) > 0:
		r.set(psFunction(head[0].text), "")
	default:
		r.psList(condition)
	}
	switch {
	case has("try finally begin end", keyword):
		r.psList(body)
	case has("if elseif else catch", keyword):
		base := r.state
		r.psList(body)
		r.merge(base, base)
	default:
		r.psRepeat(body)
	}
	return rest
}

// psFunction is the name under which the variables hold that the script has defined a function.
func psFunction(name string) string { return "function:" + strings.ToLower(name) }

// psRepeat is [reader.repeat] for a block of PowerShell.
func (r *reader) psRepeat(body []psToken) {
	defer r.resetStatus(r.proven)
	for range 2 {
		base := r.state
		r.psList(body)
		after := r.state
		r.merge(base, base)
		if r.vars == after.vars && r.dir == base.dir {
			return
		}
	}
}

// psEach follows a block for each item.
func (r *reader) psEach(variable string, items []string, body []psToken) {
	for _, item := range items {
		if !r.spend(1) {
			return
		}
		r.psSet(variable, []string{item})
		if exact(item) {
			r.psList(body)
		} else {
			r.psRepeat(body)
		}
	}
}

// psChain follows pipelines that are joined by && and ||.
func (r *reader) psChain(tokens []psToken) []string {
	base := r.state
	pipeline, operator, tokens := cutAt(tokens, "&& ||")
	out := r.psPipeline(pipeline)
	for operator != "" {
		left, succeeded, and := r.progress, r.state, operator == "&&"
		pipeline, operator, tokens = cutAt(tokens, "&& ||")
		if and {
			r.proven = left.ifSucceeded
			out = r.extend(slices.Clip(out), r.psPipeline(pipeline))
			r.ifFailed &= left.ifFailed
		} else {
			r.proven = left.ifFailed
			r.psPipeline(pipeline)
			r.ifSucceeded &= left.ifSucceeded
			r.merge(base, succeeded)
			out = psUnknown()
		}
	}
	return out
}

func (r *reader) psPipeline(tokens []psToken) (out []string) {
	before := r.proven
	for piped := false; len(tokens) > 0; piped = true {
		var element []psToken
		element, _, tokens = cutAt(tokens, "|")
		r.resetStatus(before)
		out = r.psRedirected(element, out, piped)
		if piped {
			r.resetStatus(before) // clients differ in whose status they report
		}
	}
	return out
}

// psRedirected follows one element of a pipeline, with its redirections.
func (r *reader) psRedirected(tokens []psToken, input []string, piped bool) (out []string) {
	type output struct{ operator, path string }
	var outputs []output
	var words []psToken
	for len(tokens) > 0 {
		t := tokens[0]
		tokens = tokens[1:]
		if t.kind != psRedirect {
			words = append(words, t)
		} else if !strings.Contains(t.text, "&") && len(tokens) > 0 {
			var names []string
			names, tokens = r.psOperand(tokens)
			if strings.EqualFold(at(names, 0), "nul") { // Windows' /dev/null
				names = nil
			}
			outputs = append(outputs, output{t.text, r.target(at(r.psPaths(names, true), 0))})
		}
	}
	first := len(r.out.Flow.Steps)
	switch {
	case len(words) == 0:
	case words[0].startsValue():
		out = r.psExpression(words)
		r.resetStatus(r.proven)
	default:
		out = r.psCommand(words, input, piped)
	}
	mark := len(r.out.Flow.Changes)
	for _, o := range outputs {
		text := hole
		if strings.ContainsAny(o.operator[:1], ">1*") {
			text, out = r.joined(out, "\n"), nil
		}
		r.program = ""
		r.writeText(o.path, text, strings.HasSuffix(o.operator, ">>"))
	}
	r.ownChanges(first, mark)
	return out
}

// psCommand follows a cmdlet, a program or a block that is called.
func (r *reader) psCommand(tokens []psToken, input []string, piped bool) []string {
	if (tokens[0].is("&") || tokens[0].text == ".") && len(tokens) > 1 {
		tokens = tokens[1:]
		if tokens[0].kind == psBlock {
			r.psArguments(tokens[1:])
			return r.psCall(tokens[0].inner)
		}
	}
	names, tokens := r.psOperand(tokens)
	name := strings.Join(names, " ")
	c, args := cmdletNamed(name), r.psArguments(tokens)
	r.resetStatus(r.proven)
	if known(at(r.lookUp(r.vars, psFunction(name)).values, 0)) {
		r.opaque() // its body was followed where it stands, but with other arguments
		defer r.resetStatus(r.proven)
	}
	if has(`cd.. cd\ cd~`, strings.ToLower(name)) { // functions that PowerShell defines
		c, args = cmdletNamed("cd"), []psArgument{{values: []string{name[2:]}}}
	}
	if listsDiffer(name, c, args) {
		defer r.opaqueIfChangedSince(len(r.out.Flow.Changes))
	}
	if c != nil && r.spend(16*len(args)) {
		// Outside Windows some aliases are programs, so "rm -rf a" is taken for one.
		if b := c.bind(args); b.fits || !has(alsoPrograms, strings.ToLower(name)) {
			return r.cmdlet(c, name, b, input, piped)
		}
	}
	stdin := hole
	if piped {
		stdin = r.joined(input, "\n")
	}
	words := append([]string{windowsProgram(name)}, r.programArguments(args)...)
	if has("pwsh powershell", words[0]) { // it takes a block as its command
		if i := slices.IndexFunc(args, func(a psArgument) bool { return a.block != nil }); i >= 0 {
			defer r.restore(r.state)
			defer r.inChild()()
			return r.psList(args[i].block)
		}
	}
	r.psBlocks(args)
	return linesOf(r.run(words, stdin))
}

// listsDiffer reports whether a list among args may name other files than its items.
// A program gets a list as it was typed, split at its spaces. So "mkdir d, e" makes
// d and e on Windows, where mkdir is PowerShell's own, and "d," and e elsewhere.
func listsDiffer(name string, c *cmdlet, args []psArgument) bool {
	if c == nil {
		return slices.ContainsFunc(args, func(a psArgument) bool { return a.spaced })
	}
	return has(alsoPrograms, strings.ToLower(name)) && slices.ContainsFunc(args, func(a psArgument) bool { return a.list })
}

// opaqueIfChangedSince makes the command opaque if the flow has more than count changes.
func (r *reader) opaqueIfChangedSince(count int) {
	if len(r.out.Flow.Changes) > count {
		r.opaque()
	}
}

// psCall follows a block that runs once. The variables that it sets may be its own.
func (r *reader) psCall(body []psToken) []string {
	defer r.resetStatus(r.proven)
	base := r.state
	out := r.psList(body)
	base.dir, base.oldDir, base.stack = r.dir, r.oldDir, r.stack
	r.merge(base, base)
	return out
}

// psBlocks follows the blocks that a command is given, which it may run any number of times.
func (r *reader) psBlocks(args []psArgument) {
	for _, a := range args {
		if a.block != nil {
			r.psEach("_", psUnknown(), a.block)
		}
	}
	r.resetStatus(r.proven)
}

// joined returns values as text, each with end after it.
func (r *reader) joined(values []string, end string) string {
	var b strings.Builder
	for _, value := range values {
		r.add(&b, value+end)
	}
	return b.String()
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
