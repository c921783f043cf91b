package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"stet/canon"
)

// A hookifyRule is the front matter of a file of Claude Code's hookify plugin. The message stands below it.
type hookifyRule struct {
	Name, Event, Action, Pattern string
	Enabled                      *bool
	Conditions                   []hookifyCondition
}

type hookifyCondition struct{ Field, Operator, Pattern string }

// readHookify makes the file one unit, whose conditions are its scope and its check.
func (f *File) readHookify() error {
	front, err := readFrontMatter(f.lines)
	if err != nil || front.length == 0 {
		return cmp.Or(err, errors.New("it has no front matter"))
	}
	var h hookifyRule
	if err := yaml.Unmarshal([]byte(strings.Join(quotePatterns(f.lines[:front.length-1]), "\n")), &h); err != nil {
		return err
	}
	if h.Enabled != nil && !*h.Enabled {
		return fmt.Errorf("%w: enabled is false", errNotInForce)
	}
	message := strings.TrimSpace(strings.Join(f.lines[front.length:], "\n"))
	u := Unit{Source: f.Name, Line: 1, Last: len(f.lines), Text: cmp.Or(message, h.Name)}
	u.rule = &canon.Entry{}
	u.rule.Text, u.rule.Body = firstLine(u.Text)
	err = h.translate(&u)
	if u.seal(); err != nil {
		u.Unfit = err.Error()
	}
	f.Rules, f.Units = true, []Unit{u}
	return nil
}

// quotePatterns makes YAML of the patterns. The plugin takes the rest of the line, less its quotes, with no escapes.
func quotePatterns(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if before, value, ok := strings.Cut(line, "pattern:"); ok && strings.Trim(before, " -") == "" {
			value = strings.Trim(strings.TrimSpace(value), `"'`)
			lines[i] = before + "pattern: '" + strings.ReplaceAll(value, "'", "''") + "'"
		}
	}
	return lines
}

func (h hookifyRule) translate(u *Unit) error {
	if len(h.Conditions) == 0 && h.Pattern != "" {
		h.Conditions = []hookifyCondition{{Field: map[string]string{"bash": "command", "file": "new_text"}[h.Event], Pattern: h.Pattern}}
	}
	if len(h.Conditions) == 0 || h.Event == "stop" || h.Event == "prompt" {
		return errors.New("a hookify rule is taken only if it is about files or commands")
	}
	for _, c := range h.Conditions {
		literal := regexp.QuoteMeta(c.Pattern)
		re, known := map[string]string{"": c.Pattern, "regex_match": c.Pattern, "contains": literal,
			"equals": "^" + literal + "$", "starts_with": "^" + literal, "ends_with": literal + "$"}[c.Operator]
		switch {
		case !known:
			return fmt.Errorf("no check does what its operator %s does", c.Operator)
		case c.Field == "file_path" && len(u.Globs) == 0:
			if u.Globs = globsFor(re); u.Globs == nil {
				return fmt.Errorf("no glob means the same as %s", c.Pattern)
			}
		case c.Field == "command" && u.ForbidCommand == nil:
			if u.ForbidCommand = commandsFor(re); u.ForbidCommand == nil {
				return fmt.Errorf("no command pattern means the same as %s", c.Pattern)
			}
		case slices.Contains([]string{"new_text", "new_string", "content"}, c.Field) && u.Forbid == "":
			if u.Forbid = re; re == c.Pattern && c.Operator != "contains" { // the plugin's expressions ignore case
				u.Forbid = "(?i)" + re
			}
		default:
			return fmt.Errorf("no check does what its condition on %s does", cmp.Or(c.Field, "every event"))
		}
	}
	if len(u.Globs) > 0 {
		u.ScopedBy = ByFile
	}
	checks := u.Forbid != "" || u.ForbidCommand != nil
	u.Warn, u.Protect = checks && h.Action != "block", !checks && h.Action == "block"
	return nil
}

// globsFor returns globs for the paths in which an expression is found, or nil.
func globsFor(re string) (globs []string) {
	for _, text := range spellings(re) {
		text, anchored := strings.CutPrefix(text, "^")
		text, ends := strings.CutSuffix(text, "$")
		if strings.ContainsAny(text, "^$,{}?[ ") {
			return nil
		}
		if rest, ok := strings.CutPrefix(text, "/"); ok || !anchored && strings.Index(text, "/") > 0 {
			text = "**/" + rest
		} else if !anchored {
			text = "**/*" + strings.TrimPrefix(text, "*")
		}
		if !ends {
			text = strings.TrimSuffix(text, "*") + "*"
		}
		if strings.HasSuffix(text, "/*") {
			text += "*"
		} else {
			text = strings.ReplaceAll(text, "/*", "/**/*") // ".*" crosses folders
		}
		globs = append(globs, strings.Replace(text, "**/**/", "**/", 1))
	}
	return globs
}

// commandsFor returns command patterns for an expression, or nil.
func commandsFor(re string) (patterns []string) {
	for _, text := range spellings(re) {
		text = strings.TrimSuffix(strings.TrimPrefix(text, "^"), "$")
		if strings.ContainsAny(text, "^$|") {
			return nil
		}
		var words []string
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, "*-", " -")) {
			if word = strings.TrimSuffix(word, "*"); strings.HasSuffix(word, "=") {
				word += "*"
			}
			words = append(words, word)
		}
		patterns = append(patterns, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return slices.Compact(patterns)
}

// spellings lists what an expression matches, with "*" for any text, one space
// for any white space, and its anchors kept. It returns nil if that is not a short list.
func spellings(expr string) []string {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil
	}
	return spell(re)
}

func spell(re *syntax.Regexp) (all []string) {
	const most = 32
	isSpace := func(re *syntax.Regexp) bool {
		return re.Op == syntax.OpCharClass && re.Rune[len(re.Rune)-1] == ' ' || re.Op == syntax.OpLiteral && string(re.Rune) == " "
	}
	switch re.Op {
	case syntax.OpLiteral:
		if !strings.ContainsAny(string(re.Rune), "*^$") {
			return []string{string(re.Rune)}
		}
	case syntax.OpEmptyMatch, syntax.OpWordBoundary:
		return []string{""}
	case syntax.OpBeginText:
		return []string{"^"}
	case syntax.OpEndText:
		return []string{"$"}
	case syntax.OpCapture:
		return spell(re.Sub[0])
	case syntax.OpStar, syntax.OpPlus:
		if sub := re.Sub[0]; sub.Op == syntax.OpAnyCharNotNL {
			return []string{"*"}
		} else if len(sub.Rune) > 0 && isSpace(sub) {
			return []string{" "}
		}
	case syntax.OpQuest:
		if all = spell(re.Sub[0]); all != nil {
			all = append([]string{""}, all...)
		}
	case syntax.OpCharClass:
		if len(re.Rune) > 0 && isSpace(re) {
			return []string{" "}
		}
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= bounds[1] && len(all) <= most; r++ {
				all = append(all, string(r))
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			some := spell(sub)
			if some == nil {
				return nil
			}
			all = append(all, some...)
		}
	case syntax.OpConcat:
		all = []string{""}
		for _, sub := range re.Sub {
			var longer []string
			for _, end := range spell(sub) {
				for _, start := range all {
					longer = append(longer, start+end)
				}
			}
			if all = longer; len(all) > most {
				return nil
			}
		}
	}
	if len(all) > most {
		return nil
	}
	return all
}
