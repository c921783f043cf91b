package judge

import (
	"cmp"
	"crypto/hmac"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
)

// A variant's files get an origin of their own. A page may run and load what it
// names, as it would when shipped; an image opened alone may do neither.
const (
	framedPolicy = "sandbox allow-scripts allow-forms; frame-ancestors 'self'"
	mediaPolicy  = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'none'"
)

// assetTypes are the files that each kind of block may have. None is sniffed.
var assetTypes = map[string]map[string]string{
	"image": {
		".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
		".avif": "image/avif", ".svg": "image/svg+xml", ".bmp": "image/bmp", ".ico": "image/x-icon",
	},
	"audio": {
		".wav": "audio/wav", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".oga": "audio/ogg", ".opus": "audio/ogg",
		".m4a": "audio/mp4", ".aac": "audio/aac", ".flac": "audio/flac", ".webm": "audio/webm",
	},
	"url": {".html": "text/html; charset=utf-8", ".htm": "text/html; charset=utf-8"},
}

// The cause is left out, since it would name the file.
var (
	errNoAsset  = statusError{http.StatusNotFound, "Its file is not in the question's folder."}
	errBadAsset = statusError{http.StatusNotFound, "It is of a type that the judge does not show."}
)

// link gives a block that is a file or a live page an address that says nothing.
func (s *server) link(shown *shownBlock, b canon.Block, handle, dir string) {
	if shown.Live = isLive(b); !shown.Live {
		f, _, err := openAsset(dir, b)
		if err != nil {
			shown.Kind, shown.Problem = "missing", err.Error()
			return
		}
		_ = f.Close()
	}
	shown.Address = "/a/" + handle + "/" + shown.Place + "/" + s.assetKey(handle, shown.Place)
}

func isLive(b canon.Block) bool {
	u, err := url.Parse(b.Href)
	return b.Kind == "url" && err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// openAsset opens a block's file, which must be in dir and, by whatever link, not one of stet's own.
func openAsset(dir string, b canon.Block) (_ *os.File, contentType string, _ error) {
	name := cmp.Or(b.Src, b.Href)
	if contentType = assetTypes[b.Kind][strings.ToLower(filepath.Ext(name))]; contentType == "" {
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
	if h.Set("Content-Security-Policy", mediaPolicy); b.Kind == "url" {
		h.Set("Content-Security-Policy", framedPolicy)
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
