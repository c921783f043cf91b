package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"
)

// An outbox is the server's output. It lets a tool act once its reply has
// really been written, which mcp-go does only after the tool has returned.
type outbox struct {
	w        io.Writer
	exchange exchange
	writing  sync.Mutex // the inbox writes too
	mu       sync.Mutex
	receipts []receipt
}

// A receipt is a callback that waits for a reply with some text in it.
type receipt struct {
	text []byte // as JSON
	sent func()
}

// afterSending calls sent once a message that holds text has been written.
// The reply to a cancelled call does not count, since the client drops it.
func (o *outbox) afterSending(ctx context.Context, text string, sent func()) {
	encoded, err := json.Marshal(text)
	if err != nil || ctx.Err() != nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.receipts = append(o.receipts, receipt{encoded, sent})
}

// flush waits until the callbacks have run for every reply that the client may already have read.
func (o *outbox) flush() {
	o.writing.Lock()
	defer o.writing.Unlock()
}

// Write takes one whole message.
func (o *outbox) Write(message []byte) (int, error) {
	o.writing.Lock()
	defer o.writing.Unlock()
	allowed := o.exchange.toSend(message)
	if allowed == nil {
		return len(message), nil
	}
	_, err := o.w.Write(allowed)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.receipts = slices.DeleteFunc(o.receipts, func(r receipt) bool {
		due := bytes.Contains(message, r.text)
		if due && err == nil {
			r.sent()
		}
		return due
	})
	if err != nil {
		return 0, err
	}
	return len(message), nil
}
