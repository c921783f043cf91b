package sift

import (
	"slices"
	"strings"
)

// languages lists the names of each language, then its extensions.
var languages = [...]string{
	"python .py", "go golang .go", "typescript ts .ts .tsx", "javascript js .js .jsx .mjs .cjs", "tsx .tsx", "jsx .jsx", "rust .rs", "ruby .rb",
	"java .java", "kotlin .kt", "swift .swift", "php .php", "css .css", "scss sass .scss .sass", "html .html", "sql .sql", "bash shell .sh",
	"yaml yml .yaml .yml", "json .json", "toml .toml", "markdown .md", "vue .vue", "svelte .svelte", "terraform .tf", "elixir .ex .exs",
	"scala .scala", "dart .dart", "lua .lua", "c# .cs", "c++ .cc .cpp .h .hpp", "c .c .h",
}

// extensionsOf returns the extensions of the language with this name or extension.
func extensionsOf(name string) []string {
	for _, l := range languages {
		if fields := strings.Fields(l); slices.Contains(fields, name) {
			return slices.DeleteFunc(fields, func(f string) bool { return f[0] != '.' })
		}
	}
	return nil
}

// namedLanguages returns globs for the languages that text gives as where it
// applies, as in "in Python" and "Go files", but not "use JSON".
func namedLanguages(text string) []string {
	var globs []string
	fields := strings.Fields(strings.ToLower(strings.ReplaceAll(text, "/", " or ")))
	place := false
	for i, field := range fields {
		name, after := strings.Trim(field, "`(),.:;!"), ""
		if i+1 < len(fields) {
			after = strings.Trim(fields[i+1], ",.")
		}
		exts := extensionsOf(name)
		// SQL and JSON are as often written inside other files.
		embedded := oneOf(name, "sql", "json", "shell", "bash")
		if oneOf(after, "files", "scripts") || !embedded && (place || after == "code") {
			for _, ext := range exts {
				globs = append(globs, "**/*"+ext)
			}
		}
		place = oneOf(name, "in", "for", "writing", "editing") || place && (exts != nil || oneOf(name, "or", "and", "the", "our", "any", "all", "new"))
	}
	return unique(globs)
}

// isFileKind reports whether a word names files, by their role or their language.
func isFileKind(word string) bool {
	return word != "go" && extensionsOf(word) != nil || oneOf(strings.TrimSuffix(word, "s"), "migration", "lockfile", "lock", "config", "configuration", "makefile", "changelog", "workflow", "schema",
		"snapshot", "generated", "vendored", "vendor", "stylesheet", "template", "script", "translation", "manifest", "env", "ci", "file")
}
