package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/config"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/session"
)

const (
	formWait = time.Minute // then the agent goes on, and the form stays open
	formKey  = "stet"
)

// A form asks the person, through the client, to settle a proposal or a question.
// That is queued first, so closing the form loses nothing. From protocol
// 2026-07-28 the client holds it as JSON between a page and its answer.
type form struct {
	Root, Session string
	ID, Created   string // of the item
	Said          string // the person's words
	Unsettled     string // what the agent is told if the item still waits

	Relay *quotes.Relay // the answer to confirm, if the item is a question
	Edit  *edit         // set once the person asks to reword a rule
}

// formsOn reports whether there is a person, and they want forms.
func formsOn() (bool, error) {
	if value := os.Getenv("STET_NO_FORM"); value != "" && value != "0" || client.Headless() {
		return false, nil
	}
	settings, err := config.Load()
	return err == nil && !settings.Chat.NoForm, err
}

func showsForms(can *mcp.ClientCapabilities) bool {
	return can != nil && can.Elicitation != nil && (can.Elicitation.Form != nil || can.Elicitation.URL == nil)
}

// preferEarlierProtocol hides protocol 2026-07-28 from Claude Code while forms are on.
// In that version only the client can give up on a form, and Claude Code never
// does, so an unanswered one would block the agent for ever.
func preferEarlierProtocol(_ context.Context, _ any, req *mcp.DiscoverRequest, result *mcp.DiscoverResult) {
	who := req.Params.Meta.ClientInfo()
	if on, _ := formsOn(); on && who != nil && who.Name == client.Named("claude").MCPName && showsForms(req.Params.Meta.ClientCapabilities()) {
		result.SupportedVersions = slices.DeleteFunc(slices.Clone(result.SupportedVersions), mcp.IsModernProtocol)
	}
}

func clientCapabilities(ctx context.Context) *mcp.ClientCapabilities {
	if server.IsModernRequest(ctx) {
		return server.RequestProtocolInfoFromContext(ctx).ClientCapabilities
	} else if known, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return new(known.GetClientCapabilities())
	}
	return nil
}

// firstPage fills in the form and returns its first page. It is shown only if the
// person typed q in this turn, wants forms, and has not had one in this turn.
func (f *form) firstPage(ctx context.Context, c *call, q quotes.Quote) (page mcp.ElicitationParams, show bool) {
	if !q.ThisTurn || !showsForms(clientCapabilities(ctx)) {
		return page, false
	}
	on, err := formsOn()
	if err != nil {
		c.warnings = append(c.warnings, "no form was shown: "+err.Error())
	}
	it, _, err := c.project.Item(f.ID)
	if !on || err != nil {
		return page, false
	}
	store, _ := c.project.Store() // it has the item
	f.Root = store.Root()
	f.Created = it.Created
	f.Session, f.Said = q.Session, q.Text
	page, fits := f.page(ctx, c.project, it)
	if !fits {
		return page, false
	}
	// This also records the form, so that the turn gets no second one.
	shownAlready := session.Repeated(store.StateDir(), fmt.Sprintf("form-%d-%s", q.Turn, q.Session))
	return page, !shownAlready
}

// offerForm shows a form if it can, and says how the item then stands.
func (s *service) offerForm(ctx context.Context, c *call, f *form, q quotes.Quote) (*mcp.CallToolResult, error) {
	page, show := f.firstPage(ctx, c, q)
	if !show {
		return s.formResult(ctx, c, f)
	}
	if server.IsModernRequest(ctx) {
		return f.inputRequired(page)
	}

	waiting, answered := context.WithCancel(ctx)
	defer answered()
	go func() { // outlives the call, so that a late answer counts
		defer answered()
		ctx := context.WithoutCancel(ctx)
		for next := &page; next != nil; {
			answer, _ := s.mcp.RequestElicitation(ctx, mcp.ElicitationRequest{Params: *next}) // a failure is no answer
			next = f.handleAnswer(ctx, answer)
		}
	}()
	if out, err := s.wait(waiting, c, f.ID, formWait); err == nil && out.Status != canon.Pending {
		select { // if the answer came from this form, give handleAnswer time to leave its notice
		case <-waiting.Done():
		case <-time.After(time.Second):
		}
	}
	return s.formResult(ctx, c, f)
}

// inputRequired ends a call with a page. The client calls again with the answer.
func (f *form) inputRequired(page mcp.ElicitationParams) (*mcp.CallToolResult, error) {
	state, err := json.Marshal(f)
	return server.NewInputRequestBuilder(string(state)).Elicit(formKey, page).ToolResult(), err
}

// resumeForm is the whole of a call that brings the answer to a page.
func (s *service) resumeForm(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	var f form
	if err := json.Unmarshal([]byte(c.resumed.RequestState), &f); err != nil {
		return nil, fmt.Errorf("the requestState is not one that stet gave: %w", err)
	}
	if next := f.handleAnswer(context.WithoutCancel(ctx), server.ElicitationResponse(c.resumed.InputResponses, formKey)); next != nil {
		return f.inputRequired(*next)
	}
	if err := c.open(f.Root); err != nil {
		return nil, err
	}
	return s.formResult(ctx, c, &f)
}

func (s *service) formResult(ctx context.Context, c *call, f *form) (*mcp.CallToolResult, error) {
	out, err := s.wait(ctx, c, f.ID, 0)
	if err != nil {
		return nil, err
	} else if out.Status != canon.Pending {
		return s.outcomeResult(ctx, c, out, ""), nil
	}
	words := f.Unsettled
	if _, stands := c.project.Relayed(f.ID); f.Relay != nil && !stands {
		words = "The person says that is not what they meant. " + c.project.Verdict(out).Line(false)
	}
	return s.structuredResult(ctx, c, c.project.Verdict(out), words, words), nil
}

// handleAnswer acts on an answer, tells the person what came of it, and returns the next
// page, if there is one. Only a value that they sent settles anything, since
// clients with nobody to ask decline a form, or accept it empty.
func (f *form) handleAnswer(ctx context.Context, answer *mcp.ElicitationResult) (next *mcp.ElicitationParams) {
	var warnings []string
	p, err := ops.Open(f.Root, func(warning string) { warnings = append(warnings, warning) })
	if err != nil {
		return nil
	}
	store, err := p.Store()
	if err != nil {
		return nil
	}
	var values map[string]any
	if answer != nil && answer.Action == mcp.ElicitationResponseActionAccept {
		values, _ = answer.Content.(map[string]any)
	}
	done, next, err := f.apply(ctx, p, values)
	if err != nil {
		done = "your answer in the form changed nothing: " + plain.Line(err.Error())
	}
	if next == nil && f.Edit != nil && f.Edit.Typed {
		done = strings.TrimLeft(done+". Your wording was not kept: “"+f.Edit.Rule+"”, for: "+f.Edit.Globs, ". ")
	}
	if done != "" {
		// The answer is stored already, and a late one has no call left to report a failure to.
		_ = session.LeaveNotice(store.StateDir(), f.Session, strings.Join(append([]string{done}, warnings...), "\n  "))
	}
	return next
}
