package ops

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"
)

// DeadURLs counts, by question id, the loopback URLs at which nothing listens.
// It names none, since that could tell the variants apart, and contacts no other host.
func DeadURLs(ctx context.Context, questions []Question) map[string]int {
	askers := map[string][]string{} // by address
	for _, q := range questions {
		for _, href := range q.urls {
			if address := loopbackAddress(href); address != "" {
				askers[address] = append(askers[address], q.ID)
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	dead := map[string]int{}
	var mu sync.Mutex
	var wg sync.WaitGroup
	for address, ids := range askers {
		wg.Go(func() {
			if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
				_ = conn.Close()
				return
			}
			mu.Lock()
			defer mu.Unlock()
			for _, id := range ids {
				dead[id]++
			}
		})
	}
	wg.Wait()
	return dead
}

// loopbackAddress returns the host and port of a web URL on this machine, or "".
func loopbackAddress(href string) string {
	u, err := url.Parse(href)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); !ip.IsLoopback() && !strings.EqualFold(u.Hostname(), "localhost") {
		return ""
	}
	if u.Port() == "" {
		return net.JoinHostPort(u.Hostname(), u.Scheme)
	}
	return u.Host
}
