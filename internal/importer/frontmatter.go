package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stet/internal/markdown"
	"stet/internal/scope"
)

// A frontMatter is the keys at the top of a file.
type frontMatter struct {
	fields map[string][]string // by lower-case key, a value for each line
	length int                 // in lines
}

var (
	fieldKey    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^["']?([A-Za-z][\w-]*)["']?\s*:(.*)$`) })
	yamlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)#(\s.*)?$`) })

	scopeKeys = []string{"globs", "paths", "applyto", "filematchpattern"}

	invisible = strings.NewReplacer("\u00a0", " ", "\u200b", "")
)

// readFrontMatter fails if a scope is given in front matter that has lost its end or its place.
func readFrontMatter(lines []string) (frontMatter, error) {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i] = invisible.Replace(lines[i])
	}
	fields, length, err := readFields(lines)
	if n := strayScope(lines); err == nil && length == 0 && n > 0 {
		err = fmt.Errorf("line %d gives a scope, but not in front matter; put the keys at the very top, between two lines of ---", n)
	}
	return frontMatter{fields, length}, err
}

// readFields returns the front matter and how many lines it takes. It goes by
// lines, since a bare "globs: **/*.ts" is not YAML.
func readFields(lines []string) (fields map[string][]string, length int, err error) {
	fields = map[string][]string{}
	opened, key, keyIndent, afterGap := false, "", 0, false
scan:
	for i, raw := range lines {
		line := strings.TrimSpace(raw)
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		field := fieldKey().FindStringSubmatch(line)
		switch {
		case line == "", !opened && strings.HasPrefix(line, "<!--") && strings.HasSuffix(line, "-->"):
			afterGap = true
		case !opened:
			if opened = line == "---"; !opened {
				break scan
			}
		case line == "---" || line == "...":
			return fields, i + 1, nil
		case line[0] == '#':
		case field != nil && (key == "" || indent <= keyIndent):
			key, keyIndent, afterGap = strings.ToLower(field[1]), indent, false
			fields[key] = append(fields[key], field[2])
		case key == "", afterGap && indent <= keyIndent && len(strings.Fields(line)) > 2:
			break scan // this is prose
		default:
			fields[key] = append(fields[key], strings.TrimPrefix(line, "- "))
		}
	}
	for _, key := range append(slices.Clone(scopeKeys), "alwaysapply", "trigger", "inclusion") {
		if fields[key] != nil {
			return nil, 0, errors.New("its front matter has no end; put --- on a line after the last key")
		}
	}
	return nil, 0, nil // any dashes were a horizontal rule
}

// strayScope returns the line, or 0, of a scope in what was meant as front matter
// but has a title above it, other dashes or none. Its rules are not for every file.
func strayScope(lines []string) int {
	amongKeys, prose := true, 0
	for i, raw := range lines {
		line := strings.TrimSpace(raw)
		switch field := fieldKey().FindStringSubmatch(line); {
		case line == "":
		case prose > 3 || markdown.OpenFence(line) != "":
			return 0
		case strings.Trim(line, "-–—") == "":
			amongKeys = true
		case field == nil:
			amongKeys, prose = false, prose+1
		case amongKeys && slices.Contains(scopeKeys, strings.ToLower(field[1])):
			value := field[2]
			if value == "" && i+1 < len(lines) {
				value = strings.TrimPrefix(strings.TrimSpace(lines[i+1]), "- ")
			}
			if words := strings.Fields(value); len(words) > 0 && strings.ContainsAny(words[0], "*/") {
				return i + 1
			}
		}
	}
	return 0
}

// list returns the values of a key in the front matter, given in lower case,
// whether they are a YAML list or separated by commas.
func (f frontMatter) list(key string) []string {
	var values []string
	for _, value := range f.fields[key] {
		switch value = strings.TrimSpace(yamlComment().ReplaceAllString(value, "")); value {
		case "", "|", "|-", ">", ">-", "null", "~":
		default:
			values = append(values, value)
		}
	}
	list := strings.Join(values, ",")
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	return scope.SplitTyped(list)
}

// word returns the single value of a key in lower case, or "".
func (f frontMatter) word(key string) string { return strings.ToLower(strings.Join(f.list(key), ",")) }

var (
	errOnRequest  = errors.New("loaded only on request")
	errNotInForce = errors.New("not in force")
)

// globs returns the files that the source governs; none means all.
func (s source) globs(root string, front frontMatter) ([]string, error) {
	written := slices.Concat(front.list("paths"), front.list("applyto"), front.list("filematchpattern"))
	cursorsKey := len(written) == 0
	if cursorsKey {
		written = slices.Concat(front.list("globs"), front.list("glob"))
	}
	anyDepth := cursorsKey || s.format == claude || s.tool == kiro // there, *.ts matches in every directory
	excludedAgents := front.word("excludeagent")
	switch alwaysApply, trigger, inclusion := front.word("alwaysapply"), front.word("trigger"), front.word("inclusion"); {
	case strings.Contains(excludedAgents, "coding-agent"), strings.Contains(excludedAgents, "cloud-agent"):
		return nil, fmt.Errorf("%w: its excludeAgent keeps it from coding agents", errNotInForce)
	case s.format == oneMode:
		return nil, fmt.Errorf("%w: it is for one mode or workflow", errOnRequest)
	case trigger == "manual", trigger == "model_decision":
		return nil, fmt.Errorf("%w: its trigger is %s", errOnRequest, trigger)
	case inclusion == "manual", inclusion == "auto":
		return nil, fmt.Errorf("%w: its inclusion is %s", errOnRequest, inclusion)
	case trigger == "always_on", inclusion == "always", alwaysApply == "true" && cursorsKey:
		written = nil
	case len(written) > 0:
	case inclusion == "filematch":
		return nil, errors.New("its inclusion is fileMatch, but it has no fileMatchPattern")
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
		if anyDepth && !strings.Contains(strings.TrimSuffix(g, "/"), "/") && g != "**" {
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
