package survey

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"stet/internal/scope"
)

func TestChangesAreExactlyThoseMade(t *testing.T) {
	for seed := range uint64(20) {
		random, root := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		claimed, _ := scope.Compile(root, []string{"d1/**", "**/f2", "d2/d0"}, false)
		files := map[string]string{}
		stir := func() {
			for range 60 {
				name := fmt.Sprintf("d%d/d%d/f%d", random.IntN(9), random.IntN(2), random.IntN(3))
				path := filepath.Join(root, name)
				_ = os.MkdirAll(filepath.Dir(path), 0o777)
				if files[name] = fmt.Sprint(random.IntN(3)); files[name] == "0" {
					delete(files, name)
					_ = os.Remove(path)
				} else if err := os.WriteFile(path, []byte(files[name]), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		take := func(within time.Duration) Survey { return Take(root, []*scope.Scope{claimed}, time.Now().Add(within)) }
		stir()
		before, late, old := Decode(string(take(time.Hour).Encode())), take(-1), maps.Clone(files)
		stir()

		want, got := map[string]string{}, map[string]string{}
		for name := range old {
			want[name] = "removed"
		}
		for name := range files {
			want[name] = map[bool]string{true: "created", false: "changed"}[old[name] == ""]
		}
		maps.DeleteFunc(want, func(name, _ string) bool { return old[name] == files[name] || !claimed.Match(name) })
		for _, c := range take(time.Hour).Since(before, root) {
			got[c.Name] = c.What
		}
		if !maps.Equal(got, want) || len(want) == 0 {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
		if late.Complete || len(take(time.Hour).Since(late, root))+len(take(-1).Since(before, root)) > 0 {
			t.Errorf("seed %d: a survey that ran out of time made changes up", seed)
		}
	}
}
