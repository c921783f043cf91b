package notify

import (
	"context"
	"time"

	"stet/canon"
	"stet/internal/plain"
)

const (
	mentionedFile = "mentioned" // touched when the person is notified of a proposal
	mentionGap    = 10 * time.Minute
)

// Mention is [Person] for a proposal, which holds nobody up: it starts no judge
// and no browser, and a run of proposals makes one notification.
func Mention(ctx context.Context, store *canon.Store, rule string) string {
	if Disabled() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	post, err := Lock(ctx, store)
	if err != nil {
		return ""
	}
	defer post.Unlock()
	if post.age(mentionedFile) < mentionGap || notify(ctx, "A proposed rule; run stet to review it: "+plain.Clip(plain.Line(rule), 200)) != nil {
		return ""
	}
	post.touch(mentionedFile)
	return "The person was sent a notification."
}
