package judge

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// pagePolicy lets the page load only itself. Frames may go anywhere on the
// web, since a live variant is reached by a redirect.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; " +
	"connect-src 'self'; frame-src http: https:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'"

// guard refuses other sites, whether they call across origins or point a name
// of their own at this machine. Any port passes, so that forwarding works.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", pagePolicy)
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !isLoopbackName((&url.URL{Host: r.Host}).Hostname()):
			fail(w, statusError{http.StatusForbidden, "the judge answers only to localhost and loopback addresses"})
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			fail(w, statusError{http.StatusForbidden, "the judge answers only to its own page"})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLoopbackName(host string) bool {
	ip, _ := netip.ParseAddr(host)
	host = strings.ToLower(host)
	return ip.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// requireToken refuses a request without the token. The token is never a cookie,
// which a browser would also send to every other port on this host.
func (s *server) requireToken(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !ok {
			token = r.URL.Query().Get("token")
		}
		if !hmac.Equal([]byte(token), []byte(s.token)) {
			fail(w, statusError{http.StatusUnauthorized, "this address lacks the judge's token; open the page with: stet"})
			return
		}
		next(w, r)
	}
}

// assetKey returns the secret in a block's address. It opens only that block,
// unlike the token, because a framed variant can read its own address.
func (s *server) assetKey(handle, place string) string {
	mac := hmac.New(sha256.New, []byte(s.token))
	mac.Write([]byte(handle + "/" + place))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
