package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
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
	u.finish()
	if err != nil {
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
			u.Globs = globsFor(re)
			if u.Globs == nil {
				return fmt.Errorf("no glob means the same as %s", c.Pattern)
			}
		case c.Field == "command" && u.ForbidCommand == nil:
			u.ForbidCommand = commandsFor(re)
			if u.ForbidCommand == nil {
				return fmt.Errorf("no command pattern means the same as %s", c.Pattern)
			}
		case slices.Contains([]string{"new_text", "new_string", "content"}, c.Field) && u.Forbid == "":
			u.Forbid = re
			if re == c.Pattern && c.Operator != "contains" { // the plugin's expressions ignore case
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
	u.Warn = checks && h.Action != "block"
	u.Protect = !checks && h.Action == "block"
	return nil
}
