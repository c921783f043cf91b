package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"stet/internal/plain"
)

// Show returns a path as it is or, if it would not print as itself on one line, quoted.
func Show(name string) string {
	if quoted := strconv.Quote(name); name == "" || quoted[1:len(quoted)-1] != name {
		return quoted
	}
	return name
}

// Details returns what is wrong and, if the rule has an example, what would be right.
func (v Violation) Details() []string {
	details := []string{plain.Clip(plain.Line(v.Text), 200)}
	if v.Missing != "" {
		details[0] = "the file must have text that matches: " + plain.Line(v.Missing)
	}
	if len(v.With) > 0 {
		details[0] = "it changed, and none of these did: " + plain.Line(strings.Join(v.With, ", "))
	}
	if v.Good != "" {
		details = append(details, "good example: "+plain.Clip(plain.Line(v.Good), 400))
	}
	return details
}

// level is the same word in SARIF and in GitHub's annotations.
func (v Violation) level() string {
	if v.Warn {
		return "warning"
	}
	return "error"
}

func (v Violation) explain() string {
	return plain.Line(v.Message) + "\n" + strings.Join(v.Details(), "\n")
}

// Summary says what was found, and how much was looked at.
func (r *Report) Summary() string {
	if r.Checks == 0 && len(r.Errors) == 0 {
		return "no rule has a check, so nothing was checked; add one with: stet rule TEXT --forbid PATTERN"
	}
	found := plain.Count(len(r.Violations)-r.warningCount(), "violation")
	if r.warningCount() > 0 {
		found += " and " + plain.Count(r.warningCount(), "warning")
	}
	text := fmt.Sprintf("%s in %s, with %s; %s honoured", found,
		plain.Count(r.Files, "file"), plain.Count(r.Checks, "check"), plain.Count(r.Exceptions, "exception"))
	if len(r.Errors) > 0 {
		text += "; incomplete, after " + plain.Count(len(r.Errors), "error")
	}
	return text
}

// GitHub's limits: the errors that it annotates for a step, and the results that it takes in a SARIF run.
const (
	maxAnnotations = 10
	maxResults     = 25_000
)

// GitHub returns the report as workflow commands, with paths from the top of the checkout.
func (r *Report) GitHub() (lines []string) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	separators := strings.NewReplacer(":", "%3A", ",", "%2C")
	property := func(s string) string { return separators.Replace(data.Replace(s)) }
	for _, text := range r.Errors {
		lines = append(lines, "::error title=stet check::"+data.Replace(text))
	}
	for _, v := range r.Violations {
		// Most violations get no annotation, and the log shows only the message, so it has the place too.
		text := fmt.Sprintf("%s\nrule %s, at %s:%d", v.explain(), v.Ref, Show(r.prefix+v.Path), v.Line)
		lines = append(lines, fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s", v.level(), property(r.prefix+v.Path), v.Line, property("stet rule "+v.Ref), data.Replace(text)))
	}
	if errors := len(lines) - r.warningCount(); errors > maxAnnotations {
		lines = append(lines, fmt.Sprintf("::notice title=stet check::GitHub annotates only %d of these %d errors; the step's log has them all", maxAnnotations, errors))
	}
	if r.warningCount() > maxAnnotations {
		lines = append(lines, fmt.Sprintf("::notice title=stet check::GitHub annotates only %d of these %d warnings; the step's log has them all", maxAnnotations, r.warningCount()))
	}
	return lines
}

// LeftOutOfSARIF says what [Report.SARIF] has no room for, or returns "".
func (r *Report) LeftOutOfSARIF() string {
	if len(r.Violations) <= maxResults {
		return ""
	}
	return fmt.Sprintf("the SARIF log holds the first %d of %d violations, since GitHub refuses more; see them all with: stet check", maxResults, len(r.Violations))
}

// sarifMessage keeps text from being read as a placeholder or a link.
func sarifMessage(text string) map[string]any {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return map[string]any{"text": strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

// fingerprint stays the same while a violation only moves within its file. Equal lines are counted in seen.
func (v Violation) fingerprint(seen map[string]int) string {
	sum := sha256.Sum256([]byte(v.Rule + "\x00" + v.Path + "\x00" + strings.TrimSpace(v.Text)))
	key := hex.EncodeToString(sum[:12])
	seen[key]++
	return key + ":" + strconv.Itoa(seen[key])
}

// SARIF returns the report as a SARIF 2.1.0 log to encode as JSON, with paths from the top of the checkout.
func (r *Report) SARIF(version string) any {
	type object = map[string]any
	rules, results, notifications, index := []object{}, []object{}, []object{}, map[string]int{}
	seen := map[string]int{}
	for _, v := range r.Violations[:min(len(r.Violations), maxResults)] {
		if _, listed := index[v.Rule]; !listed {
			index[v.Rule] = len(rules)
			rules = append(rules, object{"id": v.Rule, "shortDescription": sarifMessage(v.Message)})
		}
		uri := strings.NewReplacer("%2F", "/", ":", "%3A").Replace(url.PathEscape(r.prefix + v.Path))
		results = append(results, object{
			"ruleId": v.Rule, "ruleIndex": index[v.Rule], "level": v.level(), "message": sarifMessage(v.explain()),
			"partialFingerprints": object{"stetLine/v1": v.fingerprint(seen)},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"},
				"region":           object{"startLine": v.Line},
			}}},
		})
	}
	for _, text := range r.Errors {
		notifications = append(notifications, object{"level": "error", "message": sarifMessage(text)})
	}
	if text := r.LeftOutOfSARIF(); text != "" {
		notifications = append(notifications, object{"level": "warning", "message": sarifMessage(text)})
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "stet", "version": version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": len(r.Errors) == 0, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	}
}
