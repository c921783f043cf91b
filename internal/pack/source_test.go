package pack

import (
	"net/url"
	"strings"
	"testing"
)

func TestClean(t *testing.T) {
	for source, want := range map[string]string{ // "" is a refusal
		"../rules":                                "../rules",
		"git@example.invalid:acme/rules.git":      "git@example.invalid:acme/rules.git",
		"https://ann:pw@example.invalid/rules":    "https://example.invalid/rules",
		"https://token@example.invalid/rules":     "https://example.invalid/rules",
		"ssh://git:pw@example.invalid/rules":      "ssh://git@example.invalid/rules",
		"https://example.invalid/rules?token=abc": "",
		"--upload-pack=x":                         "",
		"git@-option:rules":                       "",
		"ssh://-option/rules":                     "",
		"ext::x":                                  "",
		"helper://example.invalid/rules":          "",
		"a\nb":                                    "",
	} {
		if got, err := Clean(source); got != want || (err != nil) != (want == "") {
			t.Errorf("Clean(%q) = %q, %v; want %q", source, got, err, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add("https://ann:pw@example.invalid/rules")
	f.Add("git@example.invalid:rules")
	f.Fuzz(func(t *testing.T, source string) {
		clean, err := Clean(source)
		if err != nil {
			return
		}
		if strings.HasPrefix(clean, "-") || strings.HasPrefix(clean, "ext::") {
			t.Errorf("%q is accepted", source)
		}
		if u, err := url.Parse(clean); err == nil && !IsPath(clean) {
			if _, has := u.User.Password(); has {
				t.Errorf("%q keeps its password", source)
			}
		}
	})
}
