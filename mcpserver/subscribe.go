package mcpserver

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/canon"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/watch"
)

// subscriptionHooks track who wants change notices, which mcp-go does not do
// over stdio. Each subscription is a goroutine that ends with its context.
func (s *service) subscriptionHooks() *server.Hooks {
	var stops sync.Map // of context.CancelFunc, by URI
	end := func(stop any, found bool) {
		if found {
			stop.(context.CancelFunc)()
		}
	}
	hooks := &server.Hooks{}
	hooks.AddAfterSubscribe(func(ctx context.Context, _ any, req *mcp.SubscribeRequest, _ *mcp.EmptyResult) {
		ctx, stop := context.WithCancel(context.WithoutCancel(ctx)) // it outlives its request
		end(stops.Swap(req.Params.URI, stop))
		s.follow(ctx, req.Params.URI, nil)
	})
	hooks.AddAfterUnsubscribe(func(_ context.Context, _ any, req *mcp.UnsubscribeRequest, _ *mcp.EmptyResult) {
		end(stops.LoadAndDelete(req.Params.URI))
	})
	// From protocol 2026-07-28, a subscription is a request that stays open.
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, id any, req *mcp.SubscriptionsListenRequest) {
		for _, uri := range req.Params.Notifications.ResourceSubscriptions {
			s.follow(ctx, uri, id)
		}
	})
	return hooks
}

// follow sends a notice whenever a resource would read differently, from now until ctx ends.
func (s *service) follow(ctx context.Context, uri string, subscription any) {
	// Built by hand, since mcp-go's senders drop _meta.
	notice := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
	notice.Method, notice.Params.AdditionalFields = mcp.MethodNotificationResourceUpdated, map[string]any{"uri": uri}
	if subscription != nil {
		notice.Params.Meta = map[string]any{mcp.MetaKeySubscriptionID: subscription}
	}
	client := server.ClientSessionFromContext(ctx).NotificationChannel()
	last, changed, retry := s.snapshot(ctx, uri)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-changed:
			case <-retry:
			}
			var text string
			text, changed, retry = s.snapshot(ctx, uri)
			if text == last || ctx.Err() != nil {
				continue
			}
			select {
			case client <- notice:
				last = text
			case <-ctx.Done():
			}
		}
	}()
}

// snapshot returns how a resource reads now, and two signals to read it again.
func (s *service) snapshot(ctx context.Context, uri string) (text string, changed <-chan struct{}, retry <-chan time.Time) {
	if uri == profileURI {
		text, _ = readProfile() // a missing one reads as empty
		return text, nil, time.After(profilePoll)
	}
	store, err := rulebook.StoreAt(startDir())
	if err != nil { // one could appear in any directory above, so there is nothing to watch
		return "", nil, time.After(watch.PollInterval)
	}
	changed = s.watcher.Next(store.Dir(), store.StateDir(), store.ItemDir(canon.Pending, ""),
		filepath.Dir(safefile.Resolve(store.File(canon.Rule))), filepath.Dir(safefile.Resolve(store.File(canon.Note))))
	if text, err = readResource(ctx, uri); err != nil {
		text = err.Error()
	}
	return text, changed, nil
}
