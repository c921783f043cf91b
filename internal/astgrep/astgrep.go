// Package astgrep runs ast-grep, which finds code by its structure.
//
// Start with [Search]. The program runs in a new directory with a configuration
// of stet's own, and is given copies of the code, so nothing in a repository
// decides what it loads.
package astgrep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Install is the command that installs ast-grep.
const Install = "npm install -g @ast-grep/cli"

// The errors that a caller can act on.
var (
	ErrMissing = errors.New("the pattern needs ast-grep, which is not on PATH (install it with: " + Install + ")")
	ErrPattern = errors.New("ast-grep cannot parse the pattern")
	ErrTimeout = errors.New("ast-grep ran out of time")
)

// MaxSharedBytes bounds a text that is searched together with others. Given files, ast-grep skips a huge one in silence.
const MaxSharedBytes = 1 << 20

// Program returns where ast-grep is. A relative entry of PATH could lead into a clone, so it does not count.
func Program() (string, error) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if program, err := exec.LookPath(filepath.Join(dir, "ast-grep")); err == nil {
			return program, nil
		}
	}
	return "", ErrMissing
}

// A Match is a piece of code that fits a pattern.
type Match struct {
	Text, Pattern int // which of those that were given
	Start, End    int // in bytes
}

// Search parses each text once, all in one process, and returns the matches in no order.
// It gives up at the deadline or, if that is zero, after a minute.
func Search(deadline time.Time, language *Language, patterns, texts []string) ([]Match, error) {
	program, err := Program()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "stet-ast-grep-")
	if err != nil {
		return nil, fmt.Errorf("ast-grep has no directory to run in: %w", errors.Unwrap(err))
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithDeadline(context.Background(), cmp.Or(deadline, time.Now().Add(time.Minute)))
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "scan", "--json=stream", "--rule", "rules.yml")
	cmd.Dir = dir
	cmd.WaitDelay = 100 * time.Millisecond

	// Without a configuration here, it would look for one in the directories above.
	files := map[string]string{"sgconfig.yml": "ruleDirs: []\n", "rules.yml": language.rules(patterns)}
	if len(texts) == 1 {
		cmd.Args = append(cmd.Args, "--stdin")
		cmd.Stdin = strings.NewReader(readable(texts[0]))
	} else {
		for _, source := range []string{"hidden", "dot", "exclude", "global", "parent", "vcs"} {
			cmd.Args = append(cmd.Args, "--no-ignore", source)
		}
		for i, text := range texts {
			files[strconv.Itoa(i)+"."+language.extension()] = readable(text)
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, fmt.Errorf("ast-grep's input could not be written: %w", errors.Unwrap(err))
		}
	}
	out, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return decode(out, len(patterns), texts)
	case ctx.Err() != nil:
		return nil, ErrTimeout
	case exited && bytes.Contains(exit.Stderr, []byte("Cannot parse rule")):
		return nil, fmt.Errorf("%w as %s", ErrPattern, language.Name)
	}
	return nil, fmt.Errorf("ast-grep failed: %w", err)
}

// readable returns a text of the same length that is valid UTF-8, and has no
// comment that would make ast-grep hold back a match.
func readable(text string) string {
	text = strings.ReplaceAll(text, "ast-grep-ignore", "ast-grep-IGNORE")
	var valid []byte
	for i, r := range text {
		if r == '\ufffd' && !strings.HasPrefix(text[i:], "\ufffd") {
			if valid == nil {
				valid = []byte(text)
			}
			valid[i] = '_'
		}
	}
	return cmp.Or(string(valid), text)
}

func decode(out []byte, patterns int, texts []string) (matches []Match, err error) {
	for line := range bytes.Lines(out) {
		var printed struct {
			File   string
			RuleID string
			Range  struct{ ByteOffset struct{ Start, End int } }
		}
		err := json.Unmarshal(line, &printed)
		m := Match{Start: printed.Range.ByteOffset.Start, End: printed.Range.ByteOffset.End}
		var errPattern, errText error
		m.Pattern, errPattern = strconv.Atoi(printed.RuleID)
		if len(texts) > 1 {
			number, _, _ := strings.Cut(filepath.Base(printed.File), ".")
			m.Text, errText = strconv.Atoi(number)
		}
		if cmp.Or(err, errPattern, errText) != nil || min(m.Pattern, m.Text, m.Start) < 0 ||
			m.Pattern >= patterns || m.Text >= len(texts) || m.Start > m.End || m.End > len(texts[m.Text]) {
			return nil, errors.New("ast-grep printed something other than matches")
		}
		matches = append(matches, m)
	}
	return matches, nil
}
