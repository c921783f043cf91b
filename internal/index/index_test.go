package index

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

type record struct {
	Name string
	tags []string
}

var later = time.Now().Add(time.Hour)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// saved returns a cache that has twenty records, filed as "0" or "1".
func saved(t testing.TB) Cache {
	dir := t.TempDir()
	c := Cache{Source: filepath.Join(dir, "source"), Dir: dir, Name: "test", Maker: "v1"}
	check(t, os.WriteFile(c.Source, []byte("text"), 0o600))
	check(t, c.Save([]byte("text"), func(b *Builder) {
		for n := range 20 {
			b.Add(&record{strconv.Itoa(n), []string{"tag"}})
			b.AddKey(strconv.Itoa(n%2), strconv.Itoa(n))
		}
	}))
	return c
}

var oddAndShort = []record{{"1", []string{"tag"}}, {"3", []string{"tag"}}}

func find(c Cache, now time.Time) ([]record, error) {
	x, err := c.Open(now)
	if err != nil {
		return nil, err
	}
	defer x.Close()
	x.Want("1", func(hint []byte) bool { return len(hint) == 1 && hint[0] < '5' })
	return Read[record](x)
}

func TestOnlyItsOwnSourceOpensAnIndex(t *testing.T) {
	for name, change := range map[string]func(*Cache){
		"another version": func(c *Cache) { c.Maker = "v2" },
		"edited, with the size and time kept": func(c *Cache) {
			info, err := os.Stat(c.Source)
			time.Sleep(20 * time.Millisecond) // the index was sealed ahead of the clock
			check(t, errors.Join(err, os.WriteFile(c.Source, []byte("next"), 0o600), os.Chtimes(c.Source, info.ModTime(), info.ModTime())))
		},
		"cloned with its source": func(c *Cache) {
			c.Dir = t.TempDir()
			check(t, os.CopyFS(c.Dir, os.DirFS(filepath.Dir(c.Source))))
			c.Source = filepath.Join(c.Dir, "source")
		},
	} {
		c := saved(t)
		if got, err := find(c, later); err != nil || !reflect.DeepEqual(got, oddAndShort) {
			t.Fatalf("got %v, %v", got, err)
		}
		change(&c)
		if _, err := find(c, later); !errors.Is(err, errStale) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// An edit within one tick leaves an index with the right identity and another text's records.
func TestEditWithinOneTick(t *testing.T) {
	c := saved(t)
	id, _, err := identify(c.Source)
	var file bytes.Buffer
	check(t, errors.Join(err, (&Builder{sum: 1}).writeTo(&file, id+c.Maker), os.WriteFile(c.path(), file.Bytes(), 0o600)))
	for _, now := range []time.Time{time.Now(), later, later} {
		if _, err := find(c, now); !errors.Is(err, errStale) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSealWaitsForATick(t *testing.T) {
	c := saved(t)
	_, changed, _ := identify(c.Source)
	for _, wait := range []time.Duration{0, tick, 2 * tick} {
		_, err := find(c, changed.Add(wait))
		data, _ := os.ReadFile(c.path())
		if sealed := order.Uint32(data) != 0; err != nil || sealed != (wait > tick && runtime.GOOS != "windows") {
			t.Errorf("after %v: sealed is %v, %v", wait, sealed, err)
		}
	}
}

func TestSaveClearsOldIndexes(t *testing.T) {
	c := saved(t)
	old := c.path()
	check(t, os.Chtimes(old, time.Time{}, time.Now().Add(-2*keepFor)))
	c.Name = "other"
	check(t, c.Save([]byte("text"), func(*Builder) {}))
	if _, err := os.Stat(old); err == nil {
		t.Error("the old index is still there")
	}
}

// A damaged index gives the right records or an error.
func FuzzDamage(f *testing.F) {
	c := saved(f)
	whole, err := os.ReadFile(c.path())
	check(f, err)
	for at := 0; at < len(whole); at += 3 {
		f.Add(uint(at), []byte{0xff}, at%7 == 0)
		f.Add(uint(at), make([]byte, 16), false)
	}
	f.Fuzz(func(t *testing.T, at uint, patch []byte, cut bool) {
		data := bytes.Clone(whole)
		at %= uint(len(data))
		if copy(data[at:], patch); cut {
			data = data[:at]
		}
		check(t, errors.Join(os.Remove(c.path()), os.WriteFile(c.path(), data, 0o600)))
		if got, err := find(c, later); err == nil && !reflect.DeepEqual(got, oddAndShort) {
			t.Errorf("got %v", got)
		}
	})
}

// The checksums keep FuzzDamage from the decoder.
func FuzzDecode(f *testing.F) {
	f.Add("\x01a\x02\x03tag")
	f.Fuzz(func(t *testing.T, data string) {
		var first, second record
		(&decoder{rest: data}).decode(valueOf(&first))
		d := decoder{rest: string(encode(nil, valueOf(&first)))}
		if d.decode(valueOf(&second)); d.short || !reflect.DeepEqual(first, second) {
			t.Errorf("%v came back as %v", first, second)
		}
	})
}

func TestAnIndexIsHeldOnlyWhileItsSourceStands(t *testing.T) {
	c := saved(t)
	c.Last = new(atomic.Pointer[Index])
	for range 2 { // the first seals it
		_, err := find(c, later)
		check(t, err)
	}
	check(t, os.Remove(c.path()))
	if got, err := find(c, later); err != nil || !reflect.DeepEqual(got, oddAndShort) {
		t.Fatalf("from memory: got %v, %v", got, err)
	}
	check(t, os.WriteFile(c.Source, []byte("longer text"), 0o600))
	if got, err := find(c, later); err == nil {
		t.Errorf("after an edit: got %v", got)
	}
}
