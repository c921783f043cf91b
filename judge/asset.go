package judge

import (
	"cmp"
	"crypto/hmac"
	"net/http"
	"net/url"
	"os"
	"time"

	"stet/canon"
	"stet/internal/question"
)

// These content security policies give a variant's files an origin of their own.
// An HTML page may run scripts and load resources, as it would when shipped. An
// image that is opened alone may do neither.
const (
	framedPolicy = "sandbox allow-scripts allow-forms; frame-ancestors 'self'"
	mediaPolicy  = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'none'"
)

// These errors leave out the cause, since it would name the file.
var (
	errNoAsset  = statusError{http.StatusNotFound, "Its file is not in the question's folder."}
	errBadAsset = statusError{http.StatusNotFound, "It is of a type that the judge does not show."}
)

// setAddress gives a file or a live page an address that does not reveal its variant.
func (s *server) setAddress(shown *shownBlock, b canon.Block, handle, dir string) {
	shown.Live = isLive(b)
	if !shown.Live {
		f, _, err := openAsset(dir, b)
		if err != nil {
			shown.Kind, shown.Problem = "missing", err.Error()
			return
		}
		_ = f.Close()
	}
	shown.Address = "/a/" + handle + "/" + shown.Place + "/" + s.assetKey(handle, shown.Place)
}

// isLive reports whether a block is a page on a server, rather than a copied file.
func isLive(b canon.Block) bool {
	u, err := url.Parse(b.Href)
	return b.Kind == "url" && err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// openAsset opens a block's file, which must be in dir. It refuses stet's own
// files there, even through a link, since they reveal the variants.
func openAsset(dir string, b canon.Block) (_ *os.File, contentType string, _ error) {
	name := cmp.Or(b.Src, b.Href)
	contentType = question.ContentType(b.Kind, name)
	if contentType == "" {
		return nil, "", errBadAsset
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, "", errNoAsset
	}
	defer root.Close()
	info, err := root.Stat(name) // first, since opening a pipe would hang
	if err != nil || !info.Mode().IsRegular() {
		return nil, "", errNoAsset
	}
	for _, own := range []string{"item.json", "claim"} {
		if other, err := root.Stat(own); err == nil && os.SameFile(info, other) {
			return nil, "", errNoAsset
		}
	}
	f, err := root.Open(name)
	if err != nil {
		return nil, "", errNoAsset
	}
	return f, contentType, nil
}

// asset serves a block's file, or redirects to its live page.
func (s *server) asset(w http.ResponseWriter, r *http.Request) {
	handle, place := r.PathValue("id"), r.PathValue("place")
	if !hmac.Equal([]byte(r.PathValue("key")), []byte(s.assetKey(handle, place))) {
		fail(w, statusError{http.StatusForbidden, "this address lacks the key to that block"})
		return
	}
	b, dir, err := s.findBlock(handle, place)
	if err != nil {
		fail(w, err)
		return
	}
	h := w.Header()
	if b.Kind == "url" {
		h.Set("Content-Security-Policy", framedPolicy)
	} else {
		h.Set("Content-Security-Policy", mediaPolicy)
	}
	if isLive(b) {
		h.Set("Location", b.Href)
		w.WriteHeader(http.StatusFound)
		return
	}
	f, contentType, err := openAsset(dir, b)
	if err != nil {
		fail(w, err)
		return
	}
	defer f.Close()
	h.Set("Content-Type", contentType)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	http.ServeContent(w, r, "", time.Time{}, f) // a date would say which variant is older
}
