package cli

import (
	"context"
	"fmt"
	"net/url"

	"stet/internal/learn"
	"stet/internal/learn/history"
	"stet/internal/learn/neural"
)

// chooseModel sets ModelDir to the sentence model to rank with, if any. It fetches one only with the person's consent.
func (l *learnOptions) chooseModel(ctx context.Context, c *console) (err error) {
	if l.noModel {
		l.ModelDir = ""
		return nil
	}
	switch {
	case l.ModelDir == "": // no --model
	case l.ModelDir != "none":
		l.ModelDir, err = learn.UseModel(l.ModelDir, !l.DryRun)
		return err
	case l.DryRun:
		l.ModelDir = ""
		return nil
	default: // --model none
		if err := learn.DeclineModel(); err != nil {
			return err
		}
	}
	l.ModelDir = learn.ModelInUse(l.Warn)
	if l.ModelDir != "" {
		return nil
	}
	what := fmt.Sprintf("%s (%d MB) from %s", neural.Name, neural.Size/1_000_000, hubHost())
	switch {
	case l.neural && l.DryRun:
		c.warnf("without --dry-run, this would fetch %s", what)
		return nil
	case l.neural: // the flag is consent
	case l.background, l.DryRun, !isTerminal(c.stdin), !isTerminal(c.stderr), learn.ModelDeclined(), !hasHistory(l.From):
		return nil
	default:
		yes, answered := c.confirm(ctx, "A sentence model finds the same wish in other words, and in more languages. It runs on this machine.\nFetch "+what+", once?")
		if !answered {
			return ctx.Err()
		}
		if !yes {
			c.hintf("you will not be asked again; to fetch it later: stet learn --neural")
			return learn.DeclineModel()
		}
	}
	c.warnf("fetching %s", what)
	l.ModelDir, err = neural.Fetch(ctx, func(done, total int64) { l.Progress("downloading, in MB", int(done/1_000_000), int(total/1_000_000)) })
	return err
}

// hubHost names where the model would come from, without any password in the address.
func hubHost() string {
	if hub, err := url.Parse(neural.Hub()); err == nil && hub.Host != "" {
		return hub.Host
	}
	return "HF_ENDPOINT"
}

func hasHistory(from string) bool {
	files, _ := history.Find(from, func(string) {}) // the run reports what cannot be read
	return len(files) > 0
}
