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
			opened = line == "---"
			if !opened {
				break scan
			}
		case line == "---" || line == "...":
			return fields, i + 1, nil
		case line[0] == '#':
		case field != nil && (key == "" || indent <= keyIndent):
			key = strings.ToLower(field[1])
			keyIndent = indent
			afterGap = false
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
			amongKeys = false
			prose++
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
		value = strings.TrimSpace(yamlComment().ReplaceAllString(value, ""))
		switch value {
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
