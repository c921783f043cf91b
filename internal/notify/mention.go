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

// Mention is [Person] for a proposal, which holds nobody up: it starts no judge
// and no browser, and a run of proposals makes one notification.
func Mention(ctx context.Context, store *canon.Store, it *canon.Item) string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if terminal.Disabled() && !hasOwnWay() {
		return ""
	}
	post, err := Lock(ctx, store)
	if err != nil {
		return ""
	}
	defer post.Unlock()
	if post.age(mentionedFile) < mentionGap {
		return ""
	}
	report, told := ownWay(ctx, store, it)
	if !terminal.Disabled() && notify(ctx, "A proposed rule; run stet to review it: "+plain.Clip(plain.Line(it.Question), 200)) == nil {
		report, told = strings.TrimSpace(report+" The person was sent a notification."), true
	}
	if told {
		post.touch(mentionedFile)
	}
	return report
}
