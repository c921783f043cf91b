package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/agentsmd"
	"stet/internal/files"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// A format says how a file states its scope.
type format int

const (
	always format = iota // everywhere below its directory, unless it gives globs
	cursor
	copilot
	windsurf
)

// places are where tools look. The first group is the directory that the file governs.
var places = []struct {
	pattern lazy
	format  format
}{
	{place(`\.claude/(CLAUDE\.md|rules/.+\.md)`), always},
	{place(`\.cursor/rules/.+\.mdc`), cursor},
	{place(`\.github/instructions/.+\.instructions\.md`), copilot},
	{place(`\.windsurf/rules/.+\.md`), windsurf},
	{place(`\.github/copilot-instructions\.md|\.windsurf/rules`), always},
	{place(`CLAUDE\.md|CLAUDE\.local\.md|AGENTS\.md|\.cursorrules|\.windsurfrules`), always},
}

func place(name string) lazy { return pattern(`^(.*?/)??(?:` + name + `)$`) }

// A source is a file to read.
type source struct {
	name   string
	dir    string // that it governs, with a final slash; "" is the root
	format format
}

// sourceAt also reports whether some tool reads a file of that name.
func sourceAt(name string) (source, bool) {
	for _, p := range places {
		if m := p.pattern().FindStringSubmatch(name); m != nil {
			return source{name, m[1], p.format}, true
		}
	}
	if path.Ext(name) == ".mdc" {
		return source{name: name, format: cursor}, false
	}
	return source{name: name}, false
}

// isGeneral tells a file about everything in its directory from one about a topic.
func (s source) isGeneral() bool {
	return slices.Contains([]string{"CLAUDE.md", "AGENTS.md", ".cursorrules", ".windsurfrules", "copilot-instructions.md"}, path.Base(s.name))
}

var (
	toolDirs     = []string{".claude", ".cursor", ".github", ".windsurf"}
	vendoredDirs = []string{"node_modules", "vendor", "vendored", "third_party", "third-party", "bower_components", "site-packages", ".venv", "Pods"}
	sampleDirs   = []string{"testdata", "fixtures", "__fixtures__"}
)

// Find picks the rule files out of a project's files.
func Find(root string, files []string) (names []string, skipped []Skip) {
	for _, file := range files {
		if !strings.Contains(file, "CLAUDE") && !strings.Contains(file, "AGENTS") && !strings.Contains("/"+file, "/.") {
			continue
		}
		for _, name := range throughLink(root, file) {
			s, known := sourceAt(name)
			if _, err := os.Lstat(filepath.Join(root, name)); !known || err != nil {
				continue
			}
			if why := s.leftOut(root); why != "" {
				skipped = append(skipped, Skip{Source: name, Why: why})
			} else {
				names = append(names, name)
			}
		}
	}
	return names, skipped
}

// throughLink returns the files below a tool's directory that is a link, which git lists as one file.
func throughLink(root, file string) (names []string) {
	if !slices.ContainsFunc(strings.Split(file, "/"), func(dir string) bool { return slices.Contains(toolDirs, dir) }) {
		return []string{file}
	}
	if !safefile.IsDir(filepath.Join(root, file)) {
		return []string{file}
	}
	names, _, _ = files.Below(root, file, math.MaxInt)
	return names
}

func (s source) leftOut(root string) (why string) {
	if strings.HasSuffix(s.name, ".local.md") {
		return "private, and the canon is shared"
	}
	for dir := path.Dir(s.dir); dir != "."; dir = path.Dir(dir) {
		_, err := os.Stat(filepath.Join(root, dir, ".stet"))
		switch {
		case slices.Contains(vendoredDirs, path.Base(dir)):
			return "vendored"
		case slices.Contains(sampleDirs, path.Base(dir)):
			return "test data"
		case err == nil:
			return "belongs to the stet project in " + dir
		}
	}
	return ""
}

// resolve orders the files, widest scope first, and drops second names and links that lead away.
func resolve(root string, names []string) (sources []source, skipped []Skip) {
	realRoot := safefile.Resolve(root)
	targets := map[string]string{}
	var all []source
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		rel, err := filepath.Rel(realRoot, safefile.Resolve(filepath.Join(root, name)))
		if top, _, _ := strings.Cut(filepath.ToSlash(rel), "/"); err != nil || !filepath.IsLocal(rel) || top == ".git" || top == ".stet" {
			skipped = append(skipped, Skip{Source: name, Why: "it leads out of the project's files"})
			continue
		}
		s, _ := sourceAt(name)
		all, targets[name] = append(all, s), filepath.ToSlash(rel)
	}
	isLink := func(s source) int {
		if targets[s.name] == s.name {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b source) int {
		return cmp.Or(strings.Count(a.dir, "/")-strings.Count(b.dir, "/"), isLink(a)-isLink(b))
	})
	for _, s := range all {
		twin := slices.IndexFunc(sources, func(t source) bool {
			return targets[t.name] == targets[s.name] && t.format == s.format && strings.HasPrefix(s.dir, t.dir)
		})
		if twin >= 0 {
			skipped = append(skipped, Skip{Source: s.name, Why: "the same file as " + sources[twin].name})
		} else {
			sources = append(sources, s)
		}
	}
	return sources, skipped
}

var errOnRequest = errors.New("loaded only on request")

// globs returns the files that the source governs; none means all.
func (s source) globs(root string, file agentsmd.RuleFile) ([]string, error) {
	written := slices.Concat(file.List("paths"), file.List("applyto"))
	anyDepth := len(written) == 0 // "globs" is Cursor's and Windsurf's key, where *.ts matches in every directory
	if anyDepth {
		written = slices.Concat(file.List("globs"), file.List("glob"))
	}
	switch alwaysApply, trigger := file.Word("alwaysapply"), file.Word("trigger"); {
	case trigger == "manual", trigger == "model_decision":
		return nil, fmt.Errorf("%w: its trigger is %s", errOnRequest, trigger)
	case trigger == "always_on", alwaysApply == "true" && anyDepth:
		written = nil
	case len(written) > 0:
	case s.format == cursor, alwaysApply == "false":
		return nil, fmt.Errorf("%w: it has no globs, and alwaysApply is not true", errOnRequest)
	case s.format == copilot:
		return nil, fmt.Errorf("%w: it has no applyTo", errOnRequest)
	case s.format == windsurf:
		return nil, fmt.Errorf("%w: it has no globs, and its trigger is not always_on", errOnRequest)
	}

	var included, excluded []string
	everything := false
	for _, g := range written {
		g, negated := strings.CutPrefix(strings.ReplaceAll(g, `\`, "/"), "!")
		if anyDepth && !strings.Contains(g, "/") && g != "**" {
			g = "**/" + g
		}
		if g = strings.TrimPrefix(g, "./"); !strings.HasPrefix(g, s.dir) {
			g = s.dir + strings.TrimPrefix(g, "/")
		}
		switch {
		case negated:
			excluded = append(excluded, "!"+g)
		case g == s.dir+"**" || g == s.dir+"**/*":
			everything = true
		default:
			included = append(included, g)
		}
	}
	if everything || len(included) == 0 {
		included = []string{s.dir + "**"}
	}
	if len(excluded) == 0 && included[0] == "**" {
		return []string{}, nil
	}
	if strings.ContainsAny(s.dir, ",{}*?") || strings.HasPrefix(s.dir, "!") {
		return nil, errors.New("its directory's name cannot be written as a glob")
	}
	return scope.Normalize(root, append(included, excluded...))
}
