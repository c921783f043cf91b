package session

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
)

// A session's prompts and writes go in a file of their own, since the hook
// reads the other journal on every call and this one grows without bound.

// LogPrompt records the start of a prompt. The text of one that no person typed is empty.
func LogPrompt(state, session, promptID, text string) error {
	return Append(state, session, workKind, "prompt", promptID, text)
}

// LogWrite records that a file was written in answer to a prompt.
func LogWrite(state, session, promptID, path string) error {
	return Append(state, session, workKind, "write", promptID, path)
}

const workKind = "work"

func workFile(state, session string) string { return logFile(state, session, workKind) }

// ChurnThreshold is how many instructions about one file suggest a missing rule.
const ChurnThreshold = 3

// A Churn is a file and the typed instructions under which it was written.
type Churn struct {
	Path         string
	Instructions []string
}

// ChurnOf returns the files of a session with at least threshold instructions, most first.
func ChurnOf(state, session string, threshold int) []Churn {
	byPath := map[string][]string{}
	tally(workFile(state, session), byPath)
	return ranked(byPath, threshold)
}

// AllChurn is [ChurnOf] summed over the sessions that have not been swept.
func AllChurn(state string, threshold int) []Churn {
	byPath := map[string][]string{}
	entries, _ := os.ReadDir(dir(state))
	for _, e := range entries {
		if ext := filepath.Ext(e.Name()); ext == "."+workKind || ext == ".jsonl" {
			tally(filepath.Join(dir(state), e.Name()), byPath)
		}
	}
	return ranked(byPath, threshold)
}

// tally adds to byPath, for each file that a work log shows written, the typed
// prompts under which it was written.
func tally(file string, byPath map[string][]string) {
	data, _ := safefile.ReadOwn(file, maxJournalBytes)
	type use struct {
		prompt int
		path   string
	}
	texts, byID, counted := []string{""}, map[string]int{}, map[use]bool{}
	for line := range strings.Lines(string(data)) {
		switch kind, id, text := workRecord(line); kind {
		case "prompt":
			byID[id] = len(texts) // with no ids, a write is the latest prompt's
			texts = append(texts, text)
		case "write":
			if u := (use{byID[id], text}); texts[u.prompt] != "" && !counted[u] {
				counted[u] = true
				byPath[text] = append(byPath[text], texts[u.prompt])
			}
		}
	}
}

// workRecord reads a line of ours, or one of the original tool's.
func workRecord(line string) (kind, id, text string) {
	if old, err := jsonpick.Parse([]byte(line)); err == nil {
		switch old.String("t") {
		case "p":
			return "prompt", old.String("q"), old.String("x")
		case "e":
			return "write", old.String("q"), old.String("p")
		}
	}
	kind, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
	id, text, _ = strings.Cut(line, "\t")
	return kind, unquote(id), unquote(text)
}

func ranked(byPath map[string][]string, threshold int) (list []Churn) {
	for path, instructions := range byPath {
		if len(instructions) >= threshold {
			list = append(list, Churn{path, instructions})
		}
	}
	slices.SortFunc(list, func(a, b Churn) int {
		return cmp.Or(len(b.Instructions)-len(a.Instructions), strings.Compare(a.Path, b.Path))
	})
	return list
}

// Scope suggests the globs for a rule about the file: its directory, unless that is the root.
func (c Churn) Scope() string {
	dir, _ := filepath.Split(c.Path)
	if dir == "" {
		return c.Path
	}
	return dir + "**"
}

// Written returns the paths that a session has written, some of them more than once.
func Written(state, session string) (paths []string) {
	data, _ := safefile.ReadOwn(workFile(state, session), maxJournalBytes)
	for line := range strings.Lines(string(data)) {
		if kind, _, path := workRecord(line); kind == "write" {
			paths = append(paths, path)
		}
	}
	return paths
}
