package judge

import "net/http"

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /events", s.private(s.events))
	mux.Handle("GET /api/state", s.api(s.getState))
	return mux
}
