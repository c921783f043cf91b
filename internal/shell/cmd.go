package shell

import (
	"path"
	"slices"
	"strings"
)

// startCmd follows "cmd /c". It claims no success of what that runs.
func (r *reader) startCmd(args []string) {
	// Git Bash needs the slash doubled.
	start := slices.IndexFunc(args, func(arg string) bool { return has("/c //c /k //k", strings.ToLower(arg)) })
	if start < 0 {
		r.opaque()
		return
	}
	words := slices.Clone(args[start+1:])
	for i, word := range words {
		if len(words) > 1 && strings.Contains(word, " ") {
			words[i] = `"` + word + `"`
		}
	}
	defer r.restore(r.state)
	line := r.withinLimit(unmarkWild(strings.Join(words, " ")))
	if !known(line) || strings.ContainsAny(line, "()") {
		r.opaque()
	}
	for line != "" && r.spend(1) {
		var command string
		command, line = cutUnquoted(line, "&|\n")
		r.cmdCommand(command)
	}
}

// cutUnquoted cuts text at the first of chars that is not in quotes, after a ^ or part of a >&.
func cutUnquoted(text, chars string) (before, after string) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case strings.IndexByte(chars, c) >= 0:
			return text[:i], text[i+1:]
		case c == '^', strings.HasPrefix(text[i:], ">&"):
			i++
		}
	}
	return text, ""
}

// cmdWords splits text into arguments. One with a %variable% is unknown.
func cmdWords(text string) []string {
	words := splitCommandLine(text)
	for i, word := range words {
		if strings.Contains(word, "%") {
			words[i] = hole + word[strings.LastIndex(word, "%")+1:]
		}
	}
	return words
}

// cmdCommand follows one command of cmd, with its redirections.
func (r *reader) cmdCommand(text string) {
	text, rest := cutUnquoted(text, ">")
	words := cmdWords(strings.TrimLeft(text, " @("))
	for rest != "" && r.spend(1) {
		if n := len(words); has("1 2", at(words, n-1)) { // the stream's number
			words = words[:n-1]
		}
		text, rest = cutUnquoted(strings.TrimPrefix(rest, ">"), ">")
		more := cmdWords(text)
		if target := at(more, 0); !strings.HasPrefix(target, "&") && !strings.EqualFold(target, "nul") {
			r.program = ""
			r.write(Change, strings.ReplaceAll(target, `\`, "/"))
		}
		words = append(words, from(more, 1)...)
	}
	for _, opening := range []string{"if exist", "if not exist"} { // every branch counts as taken
		if n := strings.Count(opening, " ") + 1; len(words) > n && strings.EqualFold(strings.Join(words[:n], " "), opening) {
			words = words[n+1:]
		}
	}
	if strings.EqualFold(at(words, 0), "call") {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	name := strings.ToLower(words[0])
	if !has("echo echo. dir set exit rem cls ver cd chdir type del erase rd rmdir md mkdir copy move ren rename", name) {
		words[0] = windowsProgram(words[0])
		r.run(words, hole)
		return
	}
	r.addCall(name, words[1:])
	isSwitch := func(word string) bool { return strings.HasPrefix(word, "/") && len(word) <= 3 }
	files := r.psPaths(slices.DeleteFunc(slices.Clone(words[1:]), isSwitch), true)
	r.program = name
	switch name {
	case "cd", "chdir":
		r.chdir(orHole(at(append(files, "."), 0)))
	case "type":
		r.read(files...)
	case "del", "erase", "rd", "rmdir":
		r.write(Remove, files...)
		if has("del erase", name) && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, "/s") }) {
			r.opaque() // files of those names in every folder below
		}
	case "md", "mkdir":
		r.write(MakeDir, files...)
	case "copy", "move":
		if len(files) == 1 {
			files = append(files, ".")
		}
		r.copy(map[string]string{"copy": "cp", "move": "mv"}[name], options{operands: files})
	case "ren", "rename":
		r.place(at(files, 0), path.Dir(at(files, 0))+"/"+orHole(at(files, 1)))
		r.write(Remove, at(files, 0))
	}
}
