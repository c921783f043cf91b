package judge

import (
	"encoding/json"
	"errors"
	"net/http"

	"stet/canon"
	"stet/internal/ops"
)

const maxRequestBytes = 256 << 10

// A statusError is a refusal with its HTTP status.
type statusError struct {
	status int
	text   string
}

func (e statusError) Error() string { return e.text }

// A call is one API request, with its own [ops.Project], whose warnings it collects.
type call struct {
	*http.Request
	project  *ops.Project
	warnings []string
}

// read decodes the request's body. An unknown key is refused, not passed over.
func (c *call) read(into any) error {
	dec := json.NewDecoder(c.Body)
	dec.DisallowUnknownFields()
	if err := dec.Decode(into); err != nil {
		return statusError{http.StatusBadRequest, "cannot read the request: " + err.Error()}
	}
	return nil
}

// api makes a handler that requires the token and answers in JSON.
func (s *server) api(answer func(*call) (any, error)) http.HandlerFunc {
	return s.requireToken(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
		c := &call{Request: r}
		project, err := ops.Open(s.store.Root(), func(text string) { c.warnings = append(c.warnings, text) })
		if err != nil {
			fail(w, err)
			return
		}
		c.project = project
		reply, err := answer(c)
		if err != nil {
			fail(w, err)
			return
		}
		send(w, http.StatusOK, reply)
	})
}

func send(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // it fails only if the page has gone
}

// fail replies with an error, and the HTTP status that fits it.
func fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	switch refusal, refused := errors.AsType[statusError](err); {
	case refused:
		status = refusal.status
	case errors.Is(err, canon.ErrInvalid):
		status = http.StatusBadRequest
	case errors.Is(err, canon.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, canon.ErrWrongStatus):
		status = http.StatusConflict
	}
	send(w, status, map[string]string{"error": err.Error()})
}
