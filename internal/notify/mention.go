package notify

import (
	"context"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/notify/terminal"
	"stet/internal/plain"
)

const (
	mentionedFile = "mentioned" // touched when the person is notified of a proposal
	mentionGap    = 10 * time.Minute
)

// Mention is like [Person], for a proposal. No agent waits on a proposal, so it
// starts no judge or browser, and notifies at most once every mentionGap.
func Mention(ctx context.Context, store *canon.Store, it *canon.Item) string {
	ctx, cancel := context.WithTimeout(ctx, maxDelay)
	defer cancel()
	if terminal.Disabled() && !hasCustomNotifier() {
		return ""
	}
	judgeDir, err := Lock(ctx, store)
	if err != nil {
		return ""
	}
	defer judgeDir.Unlock()
	if judgeDir.age(mentionedFile) < mentionGap {
		return ""
	}
	report, notified := notifyCustom(ctx, store, it)
	if !terminal.Disabled() {
		text := "A proposed rule; run stet to review it: " + plain.Clip(plain.Line(it.Question), 200)
		if notifyDesktop(ctx, text) == nil {
			report = strings.TrimSpace(report + " The person was sent a notification.")
			notified = true
		}
	}
	if notified {
		judgeDir.touch(mentionedFile)
	}
	return report
}
