package sift

import (
	"path"
	"slices"
	"strings"

	"stet/internal/learn/history"
)

// Scope infers the globs to which a wish applies, from its words and the files that were being
// edited in turns[evidence]. It returns none, meaning everywhere, for a way of working
// and when in doubt: a rule scoped too narrowly fails in silence.
func Scope(wish string, turns []history.Turn, evidence []int, root string) []string {
	var files []string
	sessions := map[string]bool{}
	for _, i := range evidence {
		for _, f := range turns[i].Files {
			if rel := relative(f, root, turns[i].Dir); rel != "" {
				files = append(files, rel)
				sessions[turns[i].Session] = true
			}
		}
	}
	var parsed parsedTurn
	parsed.addLine(wish)
	var words []word
	for _, s := range parsed.sentences {
		words = append(words, s.words...)
	}
	places := namedPlaces(wish, files, root)
	says := func(list ...string) bool {
		return slices.ContainsFunc(words, func(w word) bool { return slices.Contains(list, w.text) })
	}
	languages := namedLanguages(wish)
	switch {
	case len(words) == 0, says("commit", "commits", "committing", "push", "pushing", "pr", "prs", "git", "rebase", "branch", "branches",
		"ask", "asking", "tell", "reply", "replies", "answer", "answers", "respond", "explain", "summary", "summaries", "plan", "me",
		"run", "running", "install", "deploy", "npm", "pnpm", "yarn", "pip", "uv", "tdd", "claude.md", "agents.md"):
		return nil
	case len(places) > 0:
		return unique(places)
	case says("secret", "secrets", "credentials", "password", "passwords", "token", "tokens", "keys", "pii", "rm", "sudo", "chmod", "curl", "command", "commands",
		"dependency", "dependencies", "production", "prod", "emoji", "emojis", "everywhere", "anywhere", "english", "spelling") && len(languages) == 0,
		strings.Contains(wish, " -") && !strings.Contains(wish, " - "):
		return nil // it crosses files, or is about a command
	case len(languages) > 0:
		if says("outside", "except", "instead", "not", "over", "rather", "but") && len(languages) > 1 || says("outside", "except") {
			return nil
		}
		return languages
	case says("test", "tests") && !says("add", "write", "include", "without", "update") || says("assertions", "mocks", "fixtures"):
		return kinds(files, testKind)
	case says("test", "tests"):
		return nil // asking for tests holds wherever there is code
	case says("docs", "documentation", "readme", "markdown"):
		if len(files) > 0 && !slices.ContainsFunc(files, func(f string) bool { return path.Ext(f) != ".md" }) {
			return []string{"**/*.md"}
		}
		return nil
	}
	if len(files) == 0 {
		return nil
	}
	// The words may name the directory, as "components" or "migrations" do.
	dir := commonDir(files)
	for d := dir; d != "."; d = path.Dir(d) {
		base := strings.ToLower(path.Base(d))
		if says(base, base+"s", strings.TrimSuffix(base, "s")) {
			return []string{d + "/**"}
		}
	}
	// The words are about a kind of file, which the ones at hand may not be.
	for _, w := range words {
		if isFileKind(w.text) || strings.HasPrefix(w.text, "dockerfile") || w.name && extensionsOf(path.Ext(w.text)) != nil {
			return nil
		}
	}
	// Different files of one directory, in separate conversations, are no accident.
	if len(sessions) > 1 && len(unique(files)) > 1 && dir != "." {
		return []string{dir + "/**"}
	}
	exts := kinds(files, func(f string) string { return "**/*" + path.Ext(f) })
	if len(exts) != 1 || oneOf(exts[0], "**/*", "**/*.md", "**/*.txt", "**/*.json", "**/*.yml", "**/*.yaml", "**/*.toml") {
		return nil
	}
	return exts
}

// namedPlaces returns globs for the paths that text gives as where it applies,
// as in "in api/" or "never edit gen/schema.go", but not "use lib/log.go".
func namedPlaces(text string, files []string, root string) []string {
	var globs []string
	before := ""
	fields := strings.Fields(text)
	if slices.ContainsFunc(fields, func(f string) bool {
		return oneOf(strings.ToLower(f), "put", "go", "belong", "live", "place", "store", "except", "outside", "like", "helpers", "helper")
	}) {
		return nil // the path is a destination, an exception or a model
	}
	for _, field := range fields {
		name := strings.TrimRight(strings.TrimLeft(field, "`\"'(@"), "`\"'),.:;!")
		if oneOf(before, "in", "under", "inside", "within", "edit", "editing", "touch", "modify", "change") {
			if g := placeGlob(name, files, root); g != "" {
				globs = append(globs, g)
				continue
			}
		}
		if lower := strings.ToLower(name); !oneOf(lower, "the", "our", "any", "or", "and") {
			before = lower
		}
	}
	return globs
}

func placeGlob(name string, files []string, root string) string {
	if strings.HasPrefix(name, "*.") && literal(name[1:]) {
		return "**/" + name
	}
	if !strings.ContainsAny(name, "/.") || strings.Contains(name, "://") {
		return ""
	}
	rel := relative(name, root, "")
	if rel == "" {
		return ""
	}
	for _, f := range files {
		if at := strings.Index("/"+f+"/", "/"+rel+"/"); at >= 0 {
			if full := f[:at+len(rel)]; full != f {
				return full + "/**"
			}
			return f
		}
	}
	switch {
	case strings.HasSuffix(name, "/"):
		return rel + "/**"
	case strings.Contains(rel, "/") && path.Ext(rel) != "":
		return rel
	}
	return ""
}

// relative returns file's path in the project, or "" if it lies outside or
// cannot stand in a glob. A history may come from another system, so both
// kinds of slash count.
func relative(file, root, dir string) string {
	clean := func(p string) string { return path.Clean(strings.ReplaceAll(p, `\`, "/")) }
	file = clean(file)
	absolute := func(p string) bool { return path.IsAbs(p) || len(p) > 1 && p[1] == ':' }
	for _, base := range []string{root, dir} {
		if rest, ok := strings.CutPrefix(file, clean(base)+"/"); ok && absolute(file) {
			file = rest
		}
	}
	if absolute(file) {
		return ""
	}
	for _, prefix := range []string{".claude/worktrees/", ".worktrees/", "worktrees/"} {
		if rest, ok := strings.CutPrefix(file, prefix); ok {
			_, file, _ = strings.Cut(rest, "/")
		}
	}
	if file == "." || strings.HasPrefix(file, "..") || strings.HasPrefix(file, "~") || !literal(file) {
		return ""
	}
	return file
}

func literal(p string) bool { return !strings.ContainsAny(p, "*?[]{},!\n") }

func testKind(file string) string {
	base, ext := path.Base(file), path.Ext(file)
	for _, mark := range []string{"_test", ".test", ".spec", "_spec"} {
		if strings.HasSuffix(base, mark+ext) {
			return "**/*" + mark + ext
		}
	}
	if strings.HasPrefix(base, "test_") {
		return "**/test_*" + ext
	}
	return ""
}

func kinds(files []string, kind func(string) string) []string {
	var globs []string
	for _, f := range files {
		if g := kind(f); g != "" {
			globs = append(globs, g)
		}
	}
	return unique(globs)
}

func unique(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func commonDir(files []string) string {
	dir := path.Dir(files[0])
	for _, f := range files {
		for dir != "." && !strings.HasPrefix(f, dir+"/") {
			dir = path.Dir(dir)
		}
	}
	return dir
}
