package shell

import (
	"slices"
	"strings"
)

// pureMethods write no file, whatever they are called on in practice.
const pureMethods = "trim trimstart trimend split join replace substring contains startswith endswith indexof lastindexof " +
	"tolower toupper tostring padleft padright insert format ismatch match matches escape isnullorempty isnullorwhitespace round min max"

// variableOf returns the variable that a word names, after any [type], or "".
func variableOf(t psToken) string {
	if n := len(t.parts); !t.quoted && (n == 1 || n == 2 && strings.HasPrefix(t.text, "[")) {
		return t.parts[n-1].variable
	}
	return ""
}

// psName returns the name under which a variable is bound. Those of the environment are shared with other shells.
func psName(variable string) (name string, exported bool) {
	scope, name, scoped := strings.Cut(strings.ToLower(variable), ":")
	switch {
	case !scoped:
		return "$" + scope, false
	case scope == "env":
		return strings.ToUpper(name), true
	case has("script global local using", scope):
		return "$" + name, false
	}
	return "$" + scope + ":" + name, false
}

func (r *reader) psSet(variable string, values []string) {
	name, exported := psName(variable)
	r.bind(binding{name: name, values: values, exported: exported})
}

func (r *reader) psGet(variable string) []string {
	name, _ := psName(variable)
	switch name {
	case "$null":
		return nil
	case "$true":
		return []string{"True"}
	case "$false":
		return []string{"False"}
	case "$pwd":
		return []string{orHole(r.dir)}
	case "$psitem":
		name = "$_"
	case "$home", "USERPROFILE":
		name = "HOME"
	case "TEMP", "TMP":
		name = "TMPDIR"
	}
	return slices.Clip(r.lookUp(r.vars, name).values)
}

func (r *reader) psAssign(target []psToken, values []string) {
	if len(target) == 1 && variableOf(target[0]) != "" && !strings.Contains(target[0].text, "]") {
		r.psSet(variableOf(target[0]), values)
		if strings.Contains(target[0].text, "{") {
			r.opaque() // ${C:\a} is a file
		}
		return
	}
	for _, t := range target { // += and its kin, a cast, several variables, an element or a property
		r.psValue(t)
		r.psForget(t)
		if strings.HasPrefix(t.text, ".") { // a file's properties can be set
			r.opaque()
		}
	}
}

// psForget makes the variables in a word unknown.
func (r *reader) psForget(t psToken) {
	for _, part := range t.parts {
		if part.variable != "" {
			r.psSet(part.variable, psUnknown())
		}
	}
}

// psExpression gives the value of a list. Any other expression is unknown, but is
// taken to end in its last operand, as $dir + '\stet.exe' does and as a -replace may.
func (r *reader) psExpression(tokens []psToken) []string {
	if first := tokens[0]; !first.quoted && (strings.Contains(first.text, "++") || strings.Contains(first.text, "--")) {
		r.psForget(first)
	}
	simple := tokens[0].kind != psWord || tokens[0].quoted || variableOf(tokens[0]) != "" && tokens[0].text[0] == '$' || isNumber(tokens[0].text)
	values, tokens := r.psArray(tokens)
	if simple && len(tokens) == 0 {
		return values
	}
	for len(tokens) > 0 {
		values, tokens = r.psArray(tokens)
	}
	return []string{hole + at(values, len(values)-1)}
}

// psArray takes operands that are joined by commas.
func (r *reader) psArray(tokens []psToken) (values []string, rest []psToken) {
	values, rest = r.psOperand(tokens)
	for len(rest) > 1 && rest[0].is(",") {
		var next []string
		next, rest = r.psOperand(rest[1:])
		values = r.extend(values, next)
	}
	return values, rest
}

// psOperand takes one value, with its members, indexes and method calls.
func (r *reader) psOperand(tokens []psToken) (values []string, rest []psToken) {
	last, rest := tokens[0], tokens[1:]
	values = r.psValue(last)
	for ; len(rest) > 0 && rest[0].glued; last, rest = rest[0], rest[1:] {
		next := rest[0]
		isMethod := last.kind == psWord && !last.quoted && (strings.Contains(last.text, "::") || strings.ContainsAny(last.text[:1], ".[") && len(last.text) > 1)
		switch {
		case isMethod && (next.kind == psGroup || next.kind == psBlock):
			values = r.psMethod(strings.ToLower(last.text), next)
		case next.kind != psWord || next.quoted || !strings.ContainsAny(next.text[:1], ".["):
			return values, rest
		case !has(".path .source .fullname", strings.ToLower(next.text)):
			r.psValue(next)
			values = psUnknown()
		}
	}
	return values, rest
}

// psMethod follows a call of a method, which is named with all that stands before it in its word.
func (r *reader) psMethod(name string, arguments psToken) []string {
	args := r.psValue(arguments)
	method := name[strings.LastIndexAny(name, ".:]")+1:]
	if !strings.HasSuffix(name, "io.file]::"+method) {
		if !has(pureMethods, method) && method != "" {
			r.opaque()
		}
		return []string{hole + at(args, len(args)-1)}
	}
	defer r.restore(r.state)
	r.dir, r.program = r.startDir(), "" // .NET does not follow Set-Location
	file := strings.ReplaceAll(at(args, 0), `\`, "/")
	switch {
	case strings.HasPrefix(method, "read"):
		r.read(file)
	case has("writealltext appendalltext", method) && len(args) > 1:
		r.writeText(r.target(file), args[1], method == "appendalltext")
	case has("writealllines writeallbytes appendalllines", method):
		r.write(Change, file)
	case method == "delete":
		r.write(Remove, file)
	case method != "exists":
		r.opaque()
	}
	return psUnknown()
}

// startDir returns the directory of the PowerShell process, or "" if it is not known.
func (r *reader) startDir() string {
	return strings.TrimPrefix(at(r.lookUp(r.vars, psStartDir).values, 0), hole)
}

// psStartDir is where the variables hold that directory.
const psStartDir = "process:directory"

func (r *reader) psValue(t psToken) []string {
	defer r.resetStatus(r.proven)
	switch t.kind {
	case psGroup:
		return r.psList(t.inner)
	case psBlock:
		r.psRepeat(t.inner)
	case psTable:
		for entries := t.inner; len(entries) > 0; {
			var entry []psToken
			entry, _, entries = cutAt(entries, ";")
			_, _, value := cutAt(entry, "=")
			r.psList(value)
		}
	case psWord:
		if !t.quoted && len(t.parts) == 1 && t.parts[0].variable != "" {
			return r.psGet(t.parts[0].variable)
		}
		var b strings.Builder
		for _, part := range t.parts {
			values := r.psList(part.inner)
			if part.variable != "" {
				values = r.psGet(part.variable)
			}
			r.spend(len(values))
			r.add(&b, part.text+strings.TrimSuffix(r.joined(values, " "), " "))
		}
		return []string{b.String()}
	default:
	}
	return psUnknown()
}

// A psArgument is a parameter's name, a value, or both.
type psArgument struct {
	name   string // with its dash, and with its colon if the value is joined to it
	values []string
	block  []psToken // that the value is, and that has not been followed yet
	bare   bool      // the value is written without quotes
	list   bool      // they are written with commas between
	spaced bool      // and with a space beside some comma
	splat  bool      // it stands for any parameters
}

func (r *reader) psArguments(tokens []psToken) (args []psArgument) {
	for len(tokens) > 0 && r.spend(1) {
		var a psArgument
		if t := tokens[0]; isParameter(t.text) && !t.quoted && len(t.parts) == 1 {
			a.name = t.text
			tokens = tokens[1:]
			if !strings.HasSuffix(a.name, ":") || len(tokens) == 0 {
				args = append(args, a)
				continue
			}
		}
		switch t := tokens[0]; {
		case t.kind == psBlock:
			a.values = psUnknown()
			a.block = t.inner
			tokens = tokens[1:]
		case len(t.text) > 1 && t.text[0] == '@' && isNamePart(t.text[1]) && !strings.Contains(t.text, "/"):
			a.values = r.psGet(t.text[1:])
			a.splat = true
			tokens = tokens[1:]
		default:
			a.bare = t.kind == psWord && !t.quoted
			all := tokens
			a.values, tokens = r.psArray(all)
			rest := all[1 : len(all)-len(tokens)]
			a.list = slices.ContainsFunc(rest, func(t psToken) bool { return t.is(",") })
			a.spaced = a.list && slices.ContainsFunc(rest, func(t psToken) bool { return !t.glued })
		}
		args = append(args, a)
	}
	return args
}

// programArguments returns arguments as a program gets them.
func (r *reader) programArguments(args []psArgument) (words []string) {
	for _, a := range args {
		if a.name != "" || a.list && !a.spaced {
			words = append(words, a.name+strings.Join(a.values, ","))
			continue
		}
		for _, value := range a.values {
			if a.bare {
				value = literalBrackets(markWild(r.expandUser(value)))
			}
			words = r.extend(words, []string{value})
		}
	}
	return words
}

// psPaths returns the files that a cmdlet takes names for. Names on a drive that holds no files are left out.
func (r *reader) psPaths(names []string, wildcards bool) (paths []string) {
	for _, name := range names {
		if !r.spend(1 + len(name)/blockSize) {
			return psUnknown()
		}
		name = strings.ReplaceAll(name, `\`, "/")
		if name == "~" {
			name = "~/"
		}
		switch drive, _, onDrive := strings.Cut(strings.ToLower(name), ":"); {
		case name == "", onDrive && has("env variable function alias hklm hkcu cert", drive):
			continue
		case onDrive && !isAbs(name) && !strings.Contains(drive, "/"):
			name = hole + name
		case wildcards:
			name = literalBrackets(markWild(name))
		}
		paths = append(paths, r.expandUser(name))
	}
	return paths
}
