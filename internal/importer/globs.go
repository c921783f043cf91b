package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stet/internal/scope"
)

var (
	errOnRequest  = errors.New("loaded only on request")
	errNotInForce = errors.New("not in force")
)

// globs returns the files that the source governs; none means all.
func (s source) globs(root string, front frontMatter) ([]string, error) {
	written := slices.Concat(front.list("paths"), front.list("applyto"), front.list("filematchpattern"))
	usesGlobsKey := len(written) == 0
	if usesGlobsKey {
		written = slices.Concat(front.list("globs"), front.list("glob"))
	}
	anyDepth := usesGlobsKey || s.format == claude || s.tool == kiro // there, *.ts matches in every directory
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
	case trigger == "always_on", inclusion == "always", alwaysApply == "true" && usesGlobsKey:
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
		g = strings.TrimPrefix(g, "./")
		if !strings.HasPrefix(g, s.dir) {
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
