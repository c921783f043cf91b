package moments

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"stet/internal/learn/history"
)

// A rig is a history and a store of it.
type rig struct {
	*testing.T
	dir, from string
	clock     int64
	read      int // files, by the last open
	warnings  []string
}

func newRig(t *testing.T) *rig {
	return &rig{T: t, dir: filepath.Join(t.TempDir(), "store"), from: t.TempDir()}
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(name, text string) {
	path := filepath.Join(r.from, name+".jsonl")
	r.check(os.WriteFile(path, []byte(text), 0o600))
	r.clock++
	r.check(os.Chtimes(path, time.Time{}, time.Unix(1e9+r.clock, 0)))
}

func (r *rig) open(dir string, readOnly bool) ([]history.Turn, string, error) {
	r.read, r.warnings = 0, nil
	s, err := Open(r.Context(), dir, r.from, Options{
		ReadOnly: readOnly, Progress: func(done, _ int) { r.read = done }, Warn: func(w string) { r.warnings = append(r.warnings, w) },
	})
	if err != nil {
		return nil, "", err
	}
	turns, err := s.Turns()
	return turns, s.Stamp(), err
}

func (r *rig) want(texts string, read int) {
	r.Helper()
	turns, _, err := r.open(r.dir, false)
	r.check(err)
	var got []string
	for _, t := range turns {
		got = append(got, t.Text)
	}
	if strings.Join(got, " ") != texts || r.read != read {
		r.Fatalf("got %q from %d files, want %q from %d", got, r.read, texts, read)
	}
}

func stamp(n int) string { return time.Unix(17e8+int64(n), 0).UTC().Format(time.RFC3339) }

func typed(n int, text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q},"uuid":"u%d","timestamp":%q}`+"\n", text, n, stamp(n))
}

func queue(n int, operation, text string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q,"timestamp":%q}`+"\n", operation, text, stamp(n))
}

func TestResumedConversationsGiveNoDuplicates(t *testing.T) {
	r := newRig(t)
	first := typed(1, "one") + queue(2, "enqueue", "two")
	r.write("b", first)
	r.want("one two", 1)
	r.write("a", first+typed(3, "one"))
	r.want("one two one", 1)
	r.want("one two one", 0)
}

func TestMomentsOutliveTheirHistory(t *testing.T) {
	r := newRig(t)
	r.write("deleted", typed(1, "one"))
	r.write("emptied", typed(2, "two"))
	r.write("converted", typed(3, "three"))
	r.want("one two three", 3)
	r.check(os.Remove(filepath.Join(r.from, "deleted.jsonl")))
	r.write("emptied", "")
	r.write("converted", `{"kind":"new"}`)
	if _, _, err := r.open(r.dir, false); !errors.Is(err, history.ErrFormatMoved) {
		t.Fatalf("got %v", err)
	}
	r.check(os.Remove(filepath.Join(r.from, "converted.jsonl")))
	r.want("one two three", 0)
	r.write("new", typed(4, "four"))
	r.want("one two three four", 1)
}

func TestTheStoreIsPrivateAndMasked(t *testing.T) {
	r := newRig(t)
	r.write("a", typed(1, "use ghp_"+strings.Repeat("a1B2c3", 6)))
	_, _, err := r.open(r.dir, true)
	r.check(err)
	if _, err := os.Stat(r.dir); err == nil {
		t.Fatal("reading only made the store")
	}
	r.want("use [masked]", 1)
	path := filepath.Join(r.dir, "moments.jsonl")
	if data, _ := os.ReadFile(path); strings.Contains(string(data), "a1B2") || !strings.Contains(string(data), "[masked]") {
		t.Errorf("the store holds %s", data)
	}
	if runtime.GOOS == "windows" {
		return
	}
	for range 2 { // as made, and after being opened up
		for name, want := range map[string]os.FileMode{r.dir: 0o700, path: 0o600} {
			info, err := os.Stat(name)
			if r.check(err); info.Mode().Perm() != want {
				t.Errorf("%s has mode %v", name, info.Mode())
			}
			r.check(os.Chmod(name, 0o755))
		}
		r.write("a", typed(1, "again"))
		r.want("again", 1)
	}
}

func TestADamagedStoreIsRebuilt(t *testing.T) {
	r := newRig(t)
	r.write("a", typed(1, "one")+typed(2, "two"))
	r.want("one two", 1)
	path := filepath.Join(r.dir, "moments.jsonl")
	data, err := os.ReadFile(path)
	r.check(err)
	for _, damaged := range []string{"", "\x00junk", string(data[:len(data)-9]), strings.Replace(string(data), `"two"`, `"owt"`, 1)} {
		r.check(os.WriteFile(path, []byte(damaged), 0o600))
		if r.want("one two", 1); len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "damaged") {
			t.Errorf("warned %q", r.warnings)
		}
		r.want("one two", 0)
	}
}

func TestAnImpossibleDateIsNoDate(t *testing.T) {
	r := newRig(t)
	r.write("a", strings.Replace(typed(1, "one"), stamp(1), "9999-12-31T23:59:59-05:00", 1))
	r.want("one", 1)
}

// Files grow by any number of bytes, and are resumed, cut short and rewritten.
func TestReadingBitByBitEqualsReadingAfresh(t *testing.T) {
	for seed := range uint64(25) {
		r, random := newRig(t), rand.New(rand.NewPCG(seed, 0))
		n := 0
		lines := func() (s string) {
			for range 1 + random.IntN(4) {
				n++
				text := []string{"yes", "no", "use tabs", "é"}[random.IntN(4)]
				s += []string{typed(n, text), typed(n, text), queue(n, "enqueue", text), queue(n, "popAll", text)}[random.IntN(4)]
			}
			return s
		}
		// Each file keeps its first turn, since one with none counts as deleted.
		var written, due [3]string
		for step := range 20 {
			i := random.IntN(len(written))
			switch random.IntN(7) {
			case 0:
				written[i], due[i] = lines(), ""
			case 1:
				cut := random.IntN(len(written[i]) + 1)
				written[i], due[i] = written[i][:cut], written[i][cut:]+due[i]
			case 2:
				j := random.IntN(len(written))
				written[i], due[i] = written[j], due[j]
			default:
				due[i] += lines()
				cut := random.IntN(len(due[i]) + 1)
				written[i], due[i] = written[i]+due[i][:cut], due[i][cut:]
			}
			r.write(fmt.Sprint(i), typed(-i, "start")+written[i])
			want, wantStamp, err := r.open(r.dir+"-none", true)
			r.check(err)
			for range 2 { // as merged, then as stored
				got, gotStamp, err := r.open(r.dir, false)
				if r.check(err); !reflect.DeepEqual(got, want) || gotStamp != wantStamp {
					t.Fatalf("seed %d, step %d:\n got %+v\nwant %+v", seed, step, got, want)
				}
			}
		}
	}
}
