package judge

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// Other programs may rely on the routes in the contract. Add each new one to it.
func TestContractRoutes(t *testing.T) {
	promised, err := os.ReadFile("../testdata/contract/routes.txt")
	if err != nil {
		t.Fatal(err)
	}
	mux := new(server).routes().(*http.ServeMux)
	asPath := strings.NewReplacer("{$}", "", "{", "", "}", "")
	for route := range strings.Lines(string(promised)) {
		route = strings.TrimSpace(route)
		method, pattern, _ := strings.Cut(route, " ")
		if _, got := mux.Handler(httptest.NewRequest(method, asPath.Replace(pattern), nil)); got != route {
			t.Errorf("a request for %s is answered by %q", route, got)
		}
	}
}
