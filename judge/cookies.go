package judge

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"stet/canon"
)

// A browser gives a framed page its cookies only if the page around it is on
// the same site, and localhost and 127.0.0.1 are different sites. So the judge's
// page moves to the site that a question's live pages are on.

// siteOf returns the site of a loopback host, and "" for any other host.
func siteOf(host string) string {
	host = strings.ToLower(host)
	if !isLoopbackName(host) {
		return ""
	}
	if labels := strings.Split(host, "."); strings.HasSuffix(host, ".localhost") {
		return strings.Join(labels[len(labels)-2:], ".")
	}
	return host
}

// siteFor returns the host under which the judge should show an item. It returns
// none unless all live pages share it, since it would otherwise identify a variant.
// cookieless reports that some page on this machine will go without its cookies.
func (s *server) siteFor(it *canon.Item) (site string, cookieless bool) {
	var sites []string
	for _, v := range it.Variants {
		for _, b := range v.Blocks {
			if u, err := url.Parse(b.Href); err == nil && isLive(b) && siteOf(u.Hostname()) != "" {
				sites = append(sites, siteOf(u.Hostname()))
			}
		}
	}
	sites = slices.Compact(sites)
	if len(sites) != 1 {
		return "", len(sites) > 1
	}
	if sites[0] == s.ip || s.ownsLocalhost && strings.HasSuffix(sites[0], "localhost") {
		return sites[0], false
	}
	return "", true
}

// claimLocalhost listens at addr's port on the other address that localhost
// stands for. If another program is there, owned is false: the page must not move
// to localhost, where that program could get its token. twin is nil if no second
// listener was opened.
func claimLocalhost(addr *net.TCPAddr) (twin net.Listener, owned bool) {
	other := map[string]string{"127.0.0.1": "::1", "::1": "127.0.0.1"}[addr.IP.String()]
	if other == "" {
		return nil, false
	}
	twin, err := net.Listen("tcp", net.JoinHostPort(other, strconv.Itoa(addr.Port)))
	if err != nil {
		return nil, errors.Is(err, syscall.EADDRNOTAVAIL) || errors.Is(err, syscall.EAFNOSUPPORT) // no IPv6
	}
	return twin, true
}
