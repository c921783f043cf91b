package mcpserver

import (
	"encoding/json"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// An exchange follows the messages in both directions, to keep two rules of the
// protocol that mcp-go does not keep over stdio. A cancelled request gets no
// reply. From 2026-07-28, a changed list is told only to the subscriptions that
// asked for it, each by its id.
type exchange struct {
	mu          sync.Mutex
	initialized bool                    // the client speaks an earlier version, where notices come unasked
	cancelled   map[string]bool         // by request, for each that is not yet answered
	listening   map[string]subscription // by request
}

type subscription struct {
	id    mcp.RequestId
	wants mcp.SubscriptionFilter
}

// An envelope is the part of a message that the exchange reads.
type envelope struct {
	ID     mcp.RequestId `json:"id"`
	Method mcp.MCPMethod `json:"method"`
	Params struct {
		RequestID     mcp.RequestId          `json:"requestId"`
		Notifications mcp.SubscriptionFilter `json:"notifications"`
		Meta          struct {
			Subscription mcp.RequestId `json:"io.modelcontextprotocol/subscriptionId"`
		} `json:"_meta"`
	} `json:"params"`
}

func envelopeOf(message []byte) (e envelope) {
	_ = json.Unmarshal(message, &e) // mcp-go answers a malformed one
	return e
}

// received takes a message from the client, before the server sees it.
func (x *exchange) received(message []byte) {
	e := envelopeOf(message)
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.cancelled == nil {
		x.cancelled, x.listening = map[string]bool{}, map[string]subscription{}
	}
	switch request := e.Params.RequestID.String(); {
	case e.Method == mcp.MethodInitialize: // which cannot be cancelled
		x.initialized = true
	case e.Method != "" && !e.ID.IsNil():
		x.cancelled[e.ID.String()] = false
	case e.Method == mcp.MethodNotificationCancelled:
		if _, open := x.cancelled[request]; open {
			x.cancelled[request] = true
			delete(x.listening, request)
		}
	}
}

// toSend returns what to write in place of a message from the server, which may be nothing.
func (x *exchange) toSend(message []byte) []byte {
	e := envelopeOf(message)
	x.mu.Lock()
	defer x.mu.Unlock()
	stream := e.Params.Meta.Subscription
	cancelled, open := x.cancelled[stream.String()]
	switch e.Method {
	case "":
		cancelled = x.cancelled[e.ID.String()]
		delete(x.cancelled, e.ID.String())
		delete(x.listening, e.ID.String())
	case mcp.MethodNotificationSubscriptionsAcknowledged:
		if open && !cancelled {
			x.listening[stream.String()] = subscription{stream, e.Params.Notifications}
		}
	case mcp.MethodNotificationToolsListChanged, mcp.MethodNotificationResourcesListChanged:
		return x.listChanged(e.Method, message)
	}
	if cancelled {
		return nil
	}
	return message
}

func (x *exchange) listChanged(method mcp.MCPMethod, unasked []byte) (messages []byte) {
	for _, s := range x.listening {
		if method == mcp.MethodNotificationToolsListChanged && s.wants.ToolsListChanged ||
			method == mcp.MethodNotificationResourcesListChanged && s.wants.ResourcesListChanged {
			notice := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
			notice.Method, notice.Params.Meta = string(method), map[string]any{mcp.MetaKeySubscriptionID: s.id}
			if data, err := json.Marshal(notice); err == nil {
				messages = append(append(messages, data...), '\n')
			}
		}
	}
	if messages == nil && x.initialized {
		return unasked
	}
	return messages
}
