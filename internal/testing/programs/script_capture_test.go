package programs

import (
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"stet/internal/browser"
)

func init() { commands["site"] = cmdSite }

// site DIR serves a directory at $SITE, and sets $CHROME_PATH if there is a
// browser. Follow it with: [!exec:$CHROME_PATH] skip
func cmdSite(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: site DIR")
	}
	program, err := browser.Find()
	if os.Getenv("CI") != "" {
		ts.Check(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0]))))
	ts.Defer(server.Close)
	ts.Setenv("SITE", server.URL)
	ts.Setenv("CHROME_PATH", program)
}
