package ops

import (
	"maps"
	"net/http/httptest"
	"testing"
)

func TestDeadURLs(t *testing.T) {
	live, stopped := httptest.NewServer(nil), httptest.NewServer(nil)
	defer live.Close()
	stopped.Close()
	got := DeadURLs(t.Context(), []Question{
		{ID: "live", urls: []string{live.URL + "/a", "A-1.html"}},
		{ID: "half", urls: []string{live.URL, stopped.URL + "/b"}},
	})
	if want := map[string]int{"half": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLoopbackAddress(t *testing.T) {
	for href, want := range map[string]string{
		"http://localhost:3000/a":               "localhost:3000",
		"https://[::1]/":                        "[::1]:https",
		"http://localhost.example.invalid":      "",
		"http://localhost:3000@example.invalid": "",
		"ftp://localhost":                       "",
	} {
		if got := loopbackAddress(href); got != want {
			t.Errorf("loopbackAddress(%q) = %q, want %q", href, got, want)
		}
	}
}
