package check

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stet/canon"
	"stet/internal/plain"
)

const allowWord = "stet-allow"

// Exception returns what to put in a comment to excuse a line from the rule.
func (c *Check) Exception() string { return allowWord + " " + c.Rule.Ref() + ": REASON" }

// excuse returns the reason in a line's exception to the rule, or "".
func (c *Check) excuse(line string) string {
	before, rest, found := strings.Cut(line, allowWord)
	opens := func(opener string) bool { return strings.HasSuffix(strings.TrimRight(before, " \t"), opener) }
	if !found || !slices.ContainsFunc([]string{"//", "#", "*", "--", ";", "%", "!", " '", "REM"}, opens) {
		return ""
	}
	for _, exception := range strings.Split(rest, allowWord) {
		exception = strings.TrimPrefix(strings.TrimLeft(exception, ": \t"), "rule ")
		rest, named := strings.CutPrefix(exception, c.Rule.Ref())
		if !named {
			rest, named = strings.CutPrefix(exception, c.Rule.ID)
		}
		reason := strings.Trim(rest, ":-—*/>}#; \t")
		if named && strings.IndexAny(rest, ": \t") == 0 && isReason(reason) {
			return reason
		}
	}
	return ""
}

// An allowance is an exception that the rule itself holds, written "PATH: TEXT # REASON".
// It covers the lines of that file which hold the text or, with no text, the whole file.
type allowance struct{ path, text, reason string }

func parseAllowances(values []string) (all []allowance, err error) {
	for _, value := range values {
		at := strings.LastIndex(value, " # ")
		name, text, _ := strings.Cut(value[:max(at, 0)], ":")
		reason := strings.TrimPrefix(strings.TrimSpace(value[at+1:]), "# ")
		a := allowance{path.Clean(strings.TrimSpace(name)), strings.TrimSpace(text), reason}
		if a.path == "." || !isReason(a.reason) {
			err = fmt.Errorf("the exception %q must read 'PATH: TEXT # REASON', with a reason of your own", plain.Clip(value, 60))
		} else {
			all = append(all, a)
		}
	}
	return all, err
}

func isReason(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) && s != "REASON" }

// approve marks the violations in a file that the rule allows.
func (c *Check) approve(name string, found []Violation) {
	for _, a := range c.allowances {
		for i, v := range found {
			if a.path == name && strings.Contains(v.Text, a.text) {
				found[i].Excused, found[i].Approved = a.reason, true
			}
		}
	}
}

func fromPack(rule canon.Entry) bool {
	return !slices.Contains([]string{"", canon.FromProject, canon.FromUser}, rule.Origin)
}

// HowToChange returns the command for a rule that is wrong. A pack's cannot be edited here.
func HowToChange(rule canon.Entry) string {
	if fromPack(rule) {
		return "stet rule off " + rule.Ref() + " --because TEXT"
	}
	return "stet rule edit " + rule.Ref()
}

// HowToExcept tells an agent how to ask for an exception to the breach's first violation.
func (b Breach) HowToExcept() string {
	if !slices.Contains([]string{".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt", ".lock"}, strings.ToLower(path.Ext(b.Name))) {
		return "end the line with the comment " + strconv.Quote(b.Check.Exception())
	}
	if fromPack(b.Check.Rule) {
		return "since this file holds no comments, only the pack's source can excuse the line; to drop the rule from this whole project, run: " + HowToChange(b.Check.Rule)
	}
	value := b.Name
	if text := []rune(strings.Trim(b.Found[0].Text, " \t,")); len(text) > 0 {
		value += ": " + string(text[:min(len(text), 160)])
	}
	return "since this file holds no comments, run: stet rule edit " + b.Check.Rule.Ref() + " --allow " + plain.ShellWord(plain.Text(value)+" # REASON")
}
