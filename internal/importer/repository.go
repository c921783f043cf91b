package importer

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/command"
	"stet/internal/files"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// A repository tells whether a path or a command exists. It goes by the project's
// files and not by what is installed, so that every clone gets the same answer.
type repository struct {
	root  string
	index *files.Index
	globs map[string]string
}

func newRepository(root string, index *files.Index) *repository {
	return &repository{root: root, index: index, globs: map[string]string{}}
}

func (r *repository) exists(dir, text string) bool {
	return r.glob(dir, text) != "" || r.index.Holds(path.Join(dir, text))
}

// isFile reports whether name, read from the folder of the file called from, is a file.
func (r *repository) isFile(from, name string) bool {
	return name != "" && safefile.IsFile(filepath.Join(r.root, path.Dir(from), name))
}

// glob returns the glob for a path, a file's name or a pattern that matches some file, or "".
func (r *repository) glob(dir, text string) string {
	key := dir + "\n" + text
	if _, known := r.globs[key]; !known {
		r.globs[key] = r.findGlob(dir, text)
	}
	return r.globs[key]
}

func (r *repository) findGlob(dir, text string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")
	bare := !strings.Contains(text, "/")
	if len(name) > 200 || strings.ContainsAny(name, " \t\n<>|!$\\") || strings.Trim(name, "*/.,") == "" || !filepath.IsLocal(name) {
		return ""
	}
	name = dir + path.Clean(name)
	if folder, ok := strings.CutSuffix(name, "/*"); ok {
		name = folder
	}
	var candidate string
	switch {
	case bare && strings.HasSuffix(text, "*"): // more likely a module than a file
		return ""
	case bare && strings.Contains(text[1:], "."):
		candidate = dir + "**/" + text
	case strings.ContainsAny(name, "*{"):
		candidate = name
	case r.index.Has(name):
		candidate = files.Literal(name)
	case !bare && r.index.Holds(name): // a bare word, such as "build", is seldom the folder
		candidate = files.Literal(name) + "/**"
	default:
		return ""
	}
	globs, err := scope.Normalize(r.root, []string{candidate})
	if err != nil || len(globs) != 1 || r.index.First(globs...) == "" {
		return ""
	}
	if first := files.Literal(r.index.First(globs...)); bare && !strings.Contains(text, "*") && r.index.First(globs[0], "!"+first) == "" {
		return first // the only one of that name
	}
	return globs[0]
}

// programs gives the files by which a project shows that it uses a program.
var programs = map[string][]string{
	"git": nil, "gh": {".github"}, "go": {"go.mod"}, "cargo": {"Cargo.toml"},
	"make": {"Makefile", "makefile", "GNUmakefile"}, "just": {"justfile", "Justfile"},
	"npm": {"package.json"}, "npx": {"package.json"}, "pnpm": {"package.json"}, "yarn": {"package.json"}, "bun": {"package.json"},
	"uv": {"pyproject.toml"}, "poetry": {"pyproject.toml"}, "pip": {"pyproject.toml", "requirements.txt"},
	"bundle": {"Gemfile"}, "composer": {"composer.json"}, "mix": {"mix.exs"}, "mvn": {"pom.xml"}, "gradle": {"build.gradle", "build.gradle.kts"},
	"docker": {"Dockerfile", "compose.yaml", "docker-compose.yml"},
}

// command returns the pattern for a command of one of those programs, or for a script of the project's, or "".
func (r *repository) command(dir, text string) string {
	words := strings.Fields(text)
	for len(words) > 0 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	// What follows a placeholder or a path is only an example.
	if i := slices.IndexFunc(words, func(w string) bool { return strings.ContainsAny(w, "<>[]{}$\"'|&;*/.") }); i > 0 {
		words = words[:i]
	}
	if len(words) == 0 {
		return ""
	}
	if script := path.Join(dir, words[0]); strings.Contains(words[0], "/") && r.index.Has(script) && slices.Contains([]string{"", ".sh"}, path.Ext(script)) &&
		path.Base(script) == strings.ToLower(path.Base(script)) { // unlike a Makefile or a LICENSE
		words = words[:1]
	} else if len(words) < 2 || !r.runs(dir, words) {
		return ""
	}
	pattern := strings.Join(words, " ")
	if _, err := command.Parse(pattern); err != nil {
		return ""
	}
	return pattern
}

// runs reports whether the project uses a program, and has the target or the script that words give it.
func (r *repository) runs(dir string, words []string) bool {
	markers, known := programs[words[0]]
	i := slices.IndexFunc(markers, func(name string) bool { return r.index.Holds(dir + name) })
	if !known || i < 0 {
		return known && markers == nil
	}
	data, _ := safefile.Read(filepath.Join(r.root, dir, markers[i]), MaxFileBytes)
	switch {
	case words[0] == "make":
		return strings.Contains("\n"+string(data), "\n"+words[1]+":")
	case markers[i] == "package.json" && words[1] == "run":
		var manifest struct{ Scripts map[string]string }
		return len(words) > 2 && json.Unmarshal(data, &manifest) == nil && manifest.Scripts[words[2]] != ""
	}
	return true
}
