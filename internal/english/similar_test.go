package english

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSimilar(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"prices are in cents", "Prices are always stored in cents."},
			{"Run make gen after editing the schema", "After you edit the schema, run `make gen`"},
			{"The webhook retries three times", "webhooks are retried 3 times"},
			{"Don't call Close twice", "never call Close twice"},
			{"the session token expires after an hour", "Basically, the session token currently just expires after an hour"},
			{"価格はセント単位", "価格はセント単位。"},
		},
		false: {
			{"the client retries 3 times on a timeout", "the client retries 5 times on a timeout"},
			{"the client retries the upload on a timeout", "the client retries the upload twice on a timeout"},
			{"the offset of the last page is -1", "the offset of the last page is 1"},
			{"the parser is safe to call from many goroutines", "the parser isn't safe to call from many goroutines"},
			{"the parser is safe to call from many goroutines", "the parser is unsafe to call from many goroutines"},
			{"use the shared client for uploads to the bucket", "avoid using the shared client for uploads to the bucket"},
			{"getUser returns nil for a deleted account", "getUsers returns nil for a deleted account"},
			{"the `user` table holds deleted accounts", "the `users` table holds deleted accounts"},
			{"run migrations before the seed script", "run migrations after the seed script"},
			{"run migrations before seeds", "run seeds before migrations"},
			{"prices are in cents, not dollars", "prices are in dollars, not cents"},
			{"the new checkout flag is on in staging", "the new checkout flag is off in staging"},
			{"the nightly export job reads the replica in staging", "the nightly export job reads the replica in production"},
			{"compare the two totals with == here", "compare the two totals with != here"},
			{"push the release branch to origin", "push the release branch to origin --force"},
			{"the session token expires after an hour", "the session refresh token expires after an hour"},
			{"the session token expires after an hour", "the session token of an admin expires after an hour"},
			{"the session token expires after an hour", "the session token expires after an hour in staging"},
			{"tests are slow", "integration tests are slow"},
			{"der Cache wird beim Start geleert", "der Cache wird beim Start nicht geleert"},
			{"", ""},
		},
	} {
		for _, p := range pairs {
			if Similar(p[0], p[1]) != want || Similar(p[1], p[0]) != want || (len(NearDuplicates(p[:])) == 1) != want {
				t.Errorf("%q and %q: want %v", p[0], p[1], want)
			}
		}
	}
}

func TestNearDuplicatesAgreesWithSimilar(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields("cache queue flush the not 3 worker index")
	texts := make([]string, 400)
	for i := range texts {
		for range 4 + random.IntN(3) {
			texts[i] += vocabulary[random.IntN(len(vocabulary))] + " "
		}
	}
	got, want := NearDuplicates(texts), 0
	for i := range texts {
		for j := range i {
			similar := Similar(texts[j], texts[i])
			if similar {
				want++
			}
			if similar != slices.Contains(got, [2]int{j, i}) {
				t.Errorf("%q and %q: Similar says %v", texts[j], texts[i], similar)
			}
		}
	}
	if want < 20 {
		t.Fatalf("only %d pairs were tried", want)
	}
}

func templated(n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf("The handler for area %d keeps its totals in cents and rounds them once, at step %d", i/100, i%100)
	}
	return texts
}

func TestNearDuplicatesAmongMany(t *testing.T) {
	texts := templated(10_000)
	if got := NearDuplicates(append(texts, strings.ToUpper(texts[77]))); !slices.Equal(got, [][2]int{{77, 10_000}}) {
		t.Errorf("got %d pairs, want the planted one", len(got))
	}
	if n := len(NearDuplicates(slices.Repeat(texts[:1], 10_000))); n < 9_999 || n > maxPairs*10_000 {
		t.Errorf("10,000 equal texts gave %d pairs", n)
	}
}

func TestSearch(t *testing.T) {
	notes := []string{
		"prices are in cents\nbilling/**",
		"ECONNRESET from the payment sandbox means that the VPN is down\npay/client.go",
		"parseInvoiceDate fails on an empty string; check for it first\nbilling/invoice_date.go",
		"the pool can deadlock when max_open_conns is 1\ndb/**",
		"authentication errors are logged to a file, never returned\nweb/**",
		"価格はセント単位\nweb/**",
		"user?.plan is nil for guests and prices are hidden\nweb/**",
	}
	for query, want := range map[string][]int{
		"Error: read ECONNRESET at TLSWrap.onStreamRead (node:internal/stream_base_commons:217:20)": {1},
		"fatal error: all goroutines are asleep - deadlock!":                                        {3},
		"ValueError in parse_invoice_date, line 1":                                                  {2},
		"MaxOpenConns":                     {3},
		"PRICE cent":                       {0, 6},
		"pay/client":                       {1},
		"auth":                             {4},
		"error":                            {4},
		"セント":                              {5},
		"格":                                {5},
		"?.":                               {6},
		"error: no such file, line 1":      nil,
		"how do I bake the best sourdough": nil,
	} {
		if got := Search(notes, query); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
}

func BenchmarkNearDuplicates(b *testing.B) {
	texts := templated(10_000)
	for b.Loop() {
		NearDuplicates(texts)
	}
}

func BenchmarkSearch(b *testing.B) {
	texts := templated(10_000)
	for b.Loop() {
		Search(texts, "panic: totals for area 17 are off by a cent")
	}
}
