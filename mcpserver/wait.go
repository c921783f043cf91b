package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
)

const (
	longestWait      = 100 * time.Second // Claude Code moves a call to the background at 120
	progressInterval = 10 * time.Second
)

// wait awaits a question for at most limit, and tells the client meanwhile.
func (s *service) wait(ctx context.Context, c *call, id string, limit time.Duration) (canon.Outcome, error) {
	select {
	case s.waiting <- struct{}{}:
		defer func() { <-s.waiting }()
	default:
		limit = 0
		c.warnings = append(c.warnings, fmt.Sprintf("this call did not wait, since %d others are waiting", maxWaiting))
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if c.progressToken != nil {
		go s.reportProgress(ctx, c.progressToken, id, limit)
	}
	out, err := c.project.Await(ctx, &s.watcher, id)
	if errors.Is(err, canon.ErrNotFound) {
		err = fmt.Errorf("%w; stet_rules lists the open ones", err)
	}
	return out, err
}

func (s *service) reportProgress(ctx context.Context, token mcp.ProgressToken, id string, limit time.Duration) {
	// The first comes soon, but not for a call that has its answer at once.
	for start, pause := time.Now(), time.Second/2; ; pause = progressInterval {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		// Progress is optional, so a failure to send it changes nothing.
		_ = s.mcp.SendNotificationToClient(ctx, "notifications/progress", map[string]any{
			"progressToken": token, "progress": int(time.Since(start).Seconds()), "total": limit.Seconds(),
			"message": "waiting for you to answer " + id + ": run stet",
		})
	}
}

// outcomeResult says how a question stands. The preface is for a pending outcome.
func (s *service) outcomeResult(ctx context.Context, c *call, out canon.Outcome, preface string) *mcp.CallToolResult {
	v := c.project.Verdict(out)
	words := v.Line(false)
	if out.Status == canon.Decided {
		return s.structuredResult(ctx, c, v, words, "")
	}
	if out.Status == canon.Pending && preface != "" {
		words = preface + " " + agenttext.WhileAsked(out.ID, c.project.Typing())
	}
	return s.structuredResult(ctx, c, v, words, words)
}

// structuredResult puts everything in the structured content too, since Claude
// Code shows the model that in place of the text.
func (s *service) structuredResult(ctx context.Context, c *call, v agenttext.Verdict, words, next string) *mcp.CallToolResult {
	result := struct {
		agenttext.Verdict
		Next     string   `json:"next,omitempty"`
		Warnings []string `json:"warnings,omitempty"`
	}{v, next, c.shownWarnings()}
	result.Chosen, result.Revealed, result.Globs = agenttext.Inert(v.Chosen), agenttext.Inert(v.Revealed), agenttext.Inert(v.Globs)
	result.Rule, result.Body = agenttext.Enclosed(v.Rule), agenttext.Enclosed(v.Body)
	result.Outcome.Verdict, result.Because = plain.Text(v.Verdict), plain.Text(v.Because)
	text := c.text(words)
	s.heardOnceSent(ctx, c, text, v.Outcome)
	return mcp.NewToolResultStructured(result, text)
}

// heardOnceSent marks outcomes as heard when the reply that has text is written.
func (s *service) heardOnceSent(ctx context.Context, c *call, text string, outcomes ...canon.Outcome) {
	for _, out := range outcomes {
		s.out.afterSending(ctx, text, func() { c.project.Heard(out) })
	}
}
