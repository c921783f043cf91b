package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"stet/internal/learn"
	"stet/internal/learn/neural"
)

// chooseModel finds the sentence model to rank with, if any. It fetches one only with the person's consent.
func (l *learning) chooseModel(ctx context.Context, c *console) (err error) {
	if l.noModel {
		l.ModelDir = ""
		return nil
	}
	if l.ModelDir != "" {
		l.ModelDir, err = learn.UseModel(l.ModelDir, !l.DryRun)
		return err
	}
	if l.ModelDir = learn.ModelInUse(); l.ModelDir != "" {
		return nil
	}
	what := fmt.Sprintf("%s (%d MB) from the Hugging Face hub", neural.Name, neural.Size/1_000_000)
	switch {
	case l.neural && l.DryRun:
		c.warnf("without --dry-run, this would fetch %s", what)
		return nil
	case l.neural:
	case l.background, l.DryRun, !isTerminal(c.stdin), !isTerminal(c.stderr), learn.ModelDeclined():
		return nil
	case !c.agrees("A sentence model finds the same wish in other words, and in more languages. It runs on this machine.\nFetch " + what + ", once?"):
		c.hintf("you will not be asked again; to fetch it later: stet learn --neural")
		return learn.DeclineModel()
	}
	c.warnf("fetching %s", what)
	l.ModelDir, err = neural.Fetch(ctx, func(done, total int64) { l.Progress("megabytes fetched", int(done/1_000_000), int(total/1_000_000)) })
	return err
}

// agrees asks on stderr. It reads a byte at a time, so that a later question gets its own line.
func (c *console) agrees(question string) bool {
	_, _ = io.WriteString(c.stderr, question+" [y/N] ")
	var answer []byte
	for one := make([]byte, 1); ; answer = append(answer, one[0]) {
		if _, err := io.ReadFull(c.stdin, one); err != nil || one[0] == '\n' {
			return strings.HasPrefix(strings.ToLower(strings.TrimSpace(string(answer))), "y")
		}
	}
}
