package secret

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	hex    = "0123456789abcdef"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// Keys are drawn at run time, so that the repository holds none.
func draw(r *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

func pem(r *rand.Rand, lineEnd, headers string, whole bool) string {
	const label = " RSA PRIVATE" + " KEY-----"
	block := "-----BEGIN" + label + lineEnd + headers + draw(r, base62+"+/", 64) + lineEnd + draw(r, base62+"+/", 63) + "A"
	if whole {
		block += lineEnd + draw(r, base62, 8) + lineEnd + "-----END" + label
	}
	return block
}

func TestMasksEachKind(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	key := func(prefix, alphabet string, n int) func() string {
		return func() string { return prefix + draw(r, alphabet, n) }
	}
	for i, c := range []struct {
		around string
		secret func() string
	}{
		{"use %s.", key("ghp_", base62, 36)},
		{`"log in\n%s\n"`, key("github_pat_", base62+"_", 82)},
		{"(%s)", key("sk-ant-api03-", base62+"-_", 95)},
		{"old-%s", key("sk-", base62, 48)},
		{"`%s`", key("sk_live_", base62, 24)},
		{"id %s,", key("AKIA", upper, 16)},
		{"?key=%s&q=1", key("AIza", base62+"-_", 35)},
		{"%s", key("xoxb-1234567890-", base62, 24)},
		{"%s", key("hf_", base62[:52], 34)},
		{"cookie %s;", func() string {
			return key("eyJ", base62, 30)() + key(".eyJ", base62, 60)() + key(".", base62+"-_", 43)()
		}},
		{"it is %s and no more", func() string { return pem(r, "\n", "", true) }},
		{`{"pem":"%s\n"}`, func() string { return pem(r, `\n`, "", true) }},
		{"%s", func() string { return pem(r, "", "", true) }},
		{"%s and no more", func() string { return pem(r, "\r\n  ", "Proc-Type: 4,ENCRYPTED\n\n", false) }},
		{"postgres://app:%s@db.internal:5432/app", key("", base62, 10)},
		{"redis://:%s@cache", key("p@", base62, 6)},
		{"-H 'Authorization: Bearer %s'", key("", base62, 32)},
		{"Authorization: Basic %s", key("", base62, 28)},
		{"export AWS_SECRET_ACCESS_KEY=%s # prod", key("", base62+"+/", 40)},
		{`{\"apiKey\": \"%s\"}`, key("", hex, 32)},
		{"client_secret = '%s'", key("", base62[:26]+"0123456789", 32)},
		{"DB_PASSWORD=%s", key("", base62, 14)},
		{"login --token %s", key("", hex, 40)},
		{"curl -u admin:%s https://ci.internal", key("", base62, 10)},
		{"curl -s https://ci.internal \\\n  --user 'me@corp.io:%s'", key("a&", base62, 8)},
		{"curl -sSu admin:%s", key("hunter", hex, 1)},
		{"run `mysql -uroot -p%s shop`", key("", base62, 10)},
		{"mysqldump -h db -u root -p'%s' shop", key("", base62[:26], 8)},
		{"the API key is %s.", key("", base62, 32)},
		{"the API key for staging is: `%s`", key("", hex, 32)},
		{"the AWS secret key is %s", key("", base62+"+/", 40)},
		{"MAILER=%s", key("", base62, 40)},
	} {
		const tries = 1000
		missed, last := 0, ""
		for range tries {
			text := fmt.Sprintf(c.around, c.secret())
			if got := Mask(text); got != fmt.Sprintf(c.around, Masked) || Find(text) == "" || Find(got) != "" {
				missed, last = missed+1, got
			}
		}
		if t.Logf("%d of %d missed in %q", missed, tries, c.around); missed > tries/50 {
			t.Errorf("case %d: %d missed, such as %q", i, missed, last)
		}
	}
}

func TestLeavesTheRest(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	uuid := draw(r, hex, 8) + "-" + draw(r, hex, 4) + "-" + draw(r, hex, 4) + "-" + draw(r, hex, 4) + "-" + draw(r, hex, 12)
	for _, text := range []string{
		"fixed in " + draw(r, hex, 40), "COMMIT=" + draw(r, hex, 40), "cache_key: " + draw(r, hex, 64), "token=" + uuid,
		"BUILD_ID=" + draw(r, base62, 30), "STRIPE_PUBLISHABLE_KEY=pk_live_" + draw(r, base62, 24), `"integrity": "sha512-` + draw(r, base62, 86) + `"`,
		"ghp_" + strings.Repeat("x", 36), "AKIA" + "IOSFODNN7EXAMPLE", "keys open with sk-ant- or ghp_", "sk-ant-api03-your-key-goes-right-here",
		"API_KEY=your_api_key_here", "API_KEY=$OPENAI_API_KEY", "token: ${{ secrets.GITHUB_TOKEN }}", "password=<password>", "SECRET=PROD_S3_SECRET_V2",
		"apiKey: process.env.STRIPE_SECRET_KEY", "token = getAccessTokenForUser2(id)", "password: required", "password = cfg.DB2.Password",
		"PRIVATE_KEY=/etc/ssl/private/k8s-2024.pem", "secret: payments-db-credentials-v2", "token: oauth2AccessTokenResponse",
		"Authorization: Bearer $TOKEN", "Bearer authentication-is-required", "Bearer YOUR_ACCESS_TOKEN", "a basic sha256/x509v3 check",
		"postgres://user:password@localhost/db", "postgres://app:${DB_PASS}@db", "amqp://shop:shop@localhost", "ssh://git@host:22/x", "http://localhost:3000/@me",
		"the file opens with -----BEGIN PRIVATE" + " KEY----- and ends with -----END PRIVATE KEY-----",
		"sk-learn-compatible-estimator-wrapper", "npm_config_registry_timeout_in_milliseconds", "ASIA_PACIFIC_REGIONS", "task-runner-for-background-jobs-2",
		"curl -u admin:$PASS", "curl -u user:password", "curl -u admin:PASSWORD", "curl -u admin:<password>", "curl -u admin https://ci", "curl -u $KEY: https://ci",
		"docker run -u 1000:1000", "curl x | docker run -u node:staff", "git push -u origin main:release", "mysql -uroot -p shop", "mysql -uroot -p$DB_PASS",
		"mysql -uroot -proot", "mysql -uroot -P3306", "the mysql tests need -parallel 1", "docker run --name mysql -p3306:3306", "mysql -uroot && find . -print",
		"the API key is read from the environment", "the API key is STRIPE_SECRET_KEY_V2", "the signing key is ECDSA-P256-SHA256", "the password is base64Encoded",
		"the token is oauth2AccessTokenResponse", "the secret is /run/secrets/k8s/db2/prod", "the commit is " + draw(r, hex, 40), "the cache key is " + draw(r, base62, 32),
		"the public API key is " + draw(r, base62, 32), "the token is " + uuid,
		"CFLAGS=-O2", "GOFLAGS=-mod=mod", "IMAGE=ghcr.io/Acme/payments-service-v2", "the password is in 1Password", "password: 1Password",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAnyTextIsSafeToMask(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"-----BEGIN", " PRIVATE KEY", "-----", "END", "eyJ", ".ey", "://", "@", ":", "=", " ", ".", `\`, "n", `"`,
		"curl -u", "mysql -p", " is ", "-", "Bearer", "password", "--token", "sk-", "SG.", "é", "\xff", "$", draw(r, base62, 24), draw(r, base62, 9)}
	masked := 0
	for range 50_000 {
		var text string
		for range r.IntN(12) {
			text += pieces[r.IntN(len(pieces))]
		}
		changed := Mask(text) != text
		if !changed && Find(text) != "" {
			t.Fatalf("Mask left what Find found in %q", text)
		} else if changed {
			masked++
		}
	}
	if masked == 0 {
		t.Error("no text held a credential")
	}
}

func BenchmarkMask(b *testing.B) {
	for name, piece := range map[string]string{
		"prose":    "The button should say what happens next, and the total stays in cents until it is shown. ",
		"history":  `{"type":"user","sessionId":"s-1","message":{"content":"func (p *Project) list(kind canon.Kind) error {\n\tstore := p.store\n\treturn nil\n}"}}`,
		"prefixes": "sk-",
		"names":    "token=",
		"dots":     "SG.",
		"headers":  "-----BEGIN PRIVATE" + " KEY----- ",
	} {
		text := strings.Repeat(piece, 1<<20/len(piece))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}
