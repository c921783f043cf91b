package judge

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
)

// A health says whether a live page can be shown, which the judge's page cannot
// find out for itself. It holds nothing of the address or the response's body.
type health struct {
	State  string `json:"state"` // ok, dead, slow, untrusted or unframeable
	Status int    `json:"status"`
}

// probe makes the request that a live block's frame is making, and no other.
// With "again" it only connects, so that watching a page does not fill its server's log.
func (s *server) probe(c *call) (any, error) {
	b, _, err := s.findBlock(c.URL.Query().Get("id"), c.URL.Query().Get("place"))
	if err != nil {
		return nil, err
	}
	if !isLive(b) {
		return nil, statusError{http.StatusBadRequest, "that block is not a live page"}
	}
	ctx, cancel := context.WithTimeout(c.Context(), 5*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, b.Href, nil)
	if err != nil {
		return health{State: "dead"}, nil
	}
	if proxy, _ := http.ProxyFromEnvironment(req); proxy == nil && c.URL.Query().Has("again") {
		return connect(ctx, req.URL), nil
	}
	if strings.EqualFold(req.URL.Hostname(), (&url.URL{Host: c.Host}).Hostname()) {
		// Cookies ignore ports, so these are the frame's too. Without them the answer may be a sign-in page's.
		req.Header["Cookie"] = c.Header["Cookie"]
	}
	req.Close = true
	req.Header.Set("Accept", "text/html") // a dev server routes by it
	resp, err := http.DefaultClient.Do(req)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return health{State: "untrusted"}, nil
	}
	if err != nil && ctx.Err() != nil {
		return health{State: "slow"}, nil
	}
	if err != nil {
		return health{State: "dead"}, nil
	}
	defer resp.Body.Close()
	if !frameable(resp.Header, c.Host) {
		return health{"unframeable", resp.StatusCode}, nil
	}
	return health{"ok", resp.StatusCode}, nil
}

// connect reports whether anything listens at an address.
func connect(ctx context.Context, address *url.URL) health {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme)))
	if err != nil {
		return health{State: "dead"}
	}
	_ = conn.Close()
	return health{State: "ok"}
}

// frameable reports whether a browser would show a response inside a page served by host.
func frameable(h http.Header, host string) bool {
	allows := func(source string) bool {
		matched, _ := path.Match(strings.TrimSuffix(strings.TrimPrefix(source, "http://"), "/"), host)
		return matched || source == "http:"
	}
	hasPolicy := false // frame-ancestors overrides X-Frame-Options
	policies := strings.ToLower(strings.Join(h.Values("Content-Security-Policy"), ";"))
	for directive := range strings.SplitSeq(strings.ReplaceAll(policies, ",", ";"), ";") {
		if words := strings.Fields(directive); len(words) > 0 && words[0] == "frame-ancestors" {
			hasPolicy = true
			if !slices.ContainsFunc(words[1:], allows) {
				return false
			}
		}
	}
	options := strings.ToLower(strings.Join(h.Values("X-Frame-Options"), ","))
	return hasPolicy || !strings.Contains(options, "deny") && !strings.Contains(options, "sameorigin")
}
