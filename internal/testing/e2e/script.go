package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// A Step is one reply of the scripted model. With no calls it ends the turn.
type Step struct {
	// Before runs once the request has arrived, while the client waits for the
	// reply: the moment to look at the disk, or to act as the person. It runs on
	// the test's goroutine and may change the step.
	Before func(*Step)
	// Calls are sent as one batch.
	Calls []Call
	// Text is what a step with no calls says. The default is "Done."
	Text string
	// Status, if set, is the HTTP error to answer with. Text is its message.
	Status int
	// Hangs leaves the request of a [Codex] or a [Brain] unanswered.
	Hangs bool
	// FillsContext reports a full context window, so that the client compacts.
	FillsContext bool
}

// A Call is one use of a tool.
type Call struct {
	Tool  string
	Input map[string]any
}

// Do returns a step that makes calls in one batch.
func Do(calls ...Call) Step { return Step{Calls: calls} }

// Say returns a step that ends the turn with text.
func Say(text string) Step { return Step{Text: text} }

// After returns the step, with f to run before it is sent.
func (s Step) After(f func()) Step {
	s.Before = func(*Step) { f() }
	return s
}

// A Request is what a client sent to the model, less the model's own words.
type Request struct {
	// Text is all that the model was given to read: the system prompt, the
	// person's turns, tool results and what hooks added.
	Text string
	// Tools names the tools on offer.
	Tools []string
	// Results answers the calls of the previous step, in their order.
	Results []Result
}

// A Result is the outcome of one [Call].
type Result struct {
	Text   string
	Failed bool
}

// A Conversation is one agent's requests. Step n of its script answered request
// n, so the results of that step are in request n+1.
type Conversation []Request

// Never stands in for a request's number, to say that the model is never given the text.
const Never = -1

// WantFirst checks that text first reached the model in request n.
func (c Conversation) WantFirst(t testing.TB, text string, n int) {
	t.Helper()
	got := Never
	for i, r := range c {
		if strings.Contains(r.Text, text) {
			got = i
			break
		}
	}
	if got != n || len(c) == 0 {
		t.Errorf("%q first reached the model in request %d, want %d\n%s", text, got, n, c)
	}
}

// WantCount checks how many times request n holds text.
func (c Conversation) WantCount(t testing.TB, text string, n, want int) {
	t.Helper()
	if got := strings.Count(c.request(t, n).Text, text); got != want {
		t.Errorf("request %d holds %q %d times, want %d\n%s", n, text, got, want, c)
	}
}

// WantDone checks that every call of a step succeeded and says all of texts.
func (c Conversation) WantDone(t testing.TB, step int, texts ...string) {
	t.Helper()
	c.wantResults(t, step, false, texts)
}

// WantDenied checks that every call of a step failed and says all of texts.
func (c Conversation) WantDenied(t testing.TB, step int, texts ...string) {
	t.Helper()
	c.wantResults(t, step, true, texts)
}

func (c Conversation) wantResults(t testing.TB, step int, failed bool, texts []string) {
	t.Helper()
	results := c.request(t, step+1).Results
	if len(results) == 0 {
		t.Errorf("step %d has no results\n%s", step, c)
	}
	for _, r := range results {
		if r.Failed != failed {
			t.Errorf("step %d: failed is %t, want %t: %s", step, r.Failed, failed, r.Text)
		}
		for _, text := range texts {
			if !strings.Contains(r.Text, text) {
				t.Errorf("step %d: the result lacks %q: %s", step, text, r.Text)
			}
		}
	}
}

func (c Conversation) request(t testing.TB, n int) Request {
	t.Helper()
	if n >= len(c) {
		t.Fatalf("there is no request %d\n%s", n, c)
	}
	return c[n]
}

// String lists each request's results, for a failure message.
func (c Conversation) String() string {
	var b strings.Builder
	for i, r := range c {
		fmt.Fprintf(&b, "request %d: %+v\n", i, r.Results)
	}
	return b.String()
}
