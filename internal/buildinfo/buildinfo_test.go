package buildinfo

import (
	"runtime/debug"
	"testing"
)

func TestOnlyARealTagIsReported(t *testing.T) {
	for version, want := range map[string]string{
		"(devel)":                            "",
		"v1.2.3":                             "v1.2.3",
		"v1.2.3-rc.1+dirty":                  "v1.2.3-rc.1",
		"v0.0.0-20260101120000-0123456789ab": "",
		"v1.2.4-0.20260101120000-0123456789ab+dirty": "",
	} {
		if got := recorded(&debug.BuildInfo{Main: debug.Module{Version: version}}).Tag; got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}
