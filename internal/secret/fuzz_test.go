package secret

import (
	"strings"
	"testing"
)

// Masking hides what is found, only replaces, and is not put off by what comes before a token.
func FuzzMask(f *testing.F) {
	token := "ghp_" + strings.Repeat("aB3dE9", 6)
	for _, seed := range []string{token, `{"api_key": "q8Zr2LmX0vTb7Kc1"}`, "mysql -u me -pq8Zr2LmX", "https://me:q8Zr2LmX@example.com/a", "the password is q8Zr2LmX!", "Authorization: Bearer q8Zr2LmX0vTb7Kc1q8Zr", "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIE"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked := Mask(text)
		if Find(text) != "" && masked == text {
			t.Fatalf("%q holds %s, but is not masked", text, Find(text))
		}
		rest := text
		for kept := range strings.SplitSeq(masked, Masked) {
			var found bool
			if _, rest, found = strings.Cut(rest, kept); !found {
				t.Fatalf("%q became %q", text, masked)
			}
		}
		if got := Mask(text + "\n" + token + "\n"); strings.HasSuffix(got, token+"\n") {
			t.Fatalf("a token is left in %q", got)
		}
	})
}
