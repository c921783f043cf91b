package judge

import (
	"embed"
	"net/http"
	"path"
)

//go:embed page
var page embed.FS

// pageTypes are fixed, since a system's own table may have them wrong.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// routes returns every handler. The package comment says what each takes.
func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { sendPage(w, "index.html") })
	mux.HandleFunc("GET /page/{name}", func(w http.ResponseWriter, r *http.Request) { sendPage(w, r.PathValue("name")) })
	mux.HandleFunc("GET /a/{id}/{place}/{key}", s.asset)
	mux.Handle("GET /events", s.requireToken(s.events))
	for pattern, answer := range map[string]func(*call) (any, error){
		"GET /api/state":    s.getState,
		"GET /api/item":     s.getItem,
		"GET /api/compare":  s.compare,
		"GET /api/probe":    s.probe,
		"GET /api/canon":    s.getCanon,
		"GET /api/fields":   s.getFields,
		"POST /api/decide":  s.decide,
		"POST /api/accept":  s.accept,
		"POST /api/reject":  s.reject,
		"POST /api/preview": s.preview,
		"POST /api/try":     s.try,
		"POST /api/settle":  s.settle,
		"POST /api/undo":    s.undo,
		"POST /api/discard": s.discard,

		"GET /api/governing":   s.governing,
		"GET /api/setup":       s.getSetup,
		"GET /api/report":      s.getReport,
		"POST /api/keep":       s.keep,
		"POST /api/add":        s.add,
		"POST /api/revise":     s.revise,
		"POST /api/revise-all": s.reviseAll,
		"POST /api/remove":     s.remove,
		"POST /api/restore":    s.restore,

		"POST /api/import/plan":  s.planImport,
		"POST /api/import/apply": s.applyImport,
		"POST /api/import/undo":  s.undoImport,
	} {
		mux.Handle(pattern, s.api(answer))
	}
	return mux
}

// sendPage needs no token: the page's own files are the same for everyone.
func sendPage(w http.ResponseWriter, name string) {
	data, err := page.ReadFile("page/" + name)
	if err != nil {
		fail(w, statusError{http.StatusNotFound, "the page has no such file"})
		return
	}
	w.Header().Set("Content-Type", pageTypes[path.Ext(name)])
	_, _ = w.Write(data)
}
