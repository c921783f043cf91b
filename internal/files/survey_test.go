package files

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stet/internal/git"
	"stet/internal/scope"
)

// A sandbox is a project, some way below the top of a checkout if it has git.
type sandbox struct {
	*testing.T
	root   string
	random *rand.Rand
}

func (s *sandbox) git(args ...string) {
	cmd := exec.CommandContext(s.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env = s.root, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	_ = cmd.Run() // random work often has nothing to do
}

func (s *sandbox) name() string {
	return fmt.Sprintf("d%d/d%d/f %d", s.random.IntN(4), s.random.IntN(2), s.random.IntN(3))
}

func (s *sandbox) stir(withGit bool) {
	for range 12 {
		path := filepath.Join(s.root, s.name())
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		if s.random.IntN(3) == 0 {
			_ = os.Remove(path)
		} else if err := os.WriteFile(path, fmt.Append(nil, s.random.IntN(3)), 0o600); err != nil {
			s.Fatal(err)
		}
		work := [][]string{
			{"add", "."}, {"add", s.name()}, {"add", "-N", "."}, {"commit", "-m", "more"}, {"commit", "-am", "all"}, {"rm", "--cached", s.name()},
			{"reset"}, {"reset", "HEAD~"}, {"reset", "--soft", "HEAD~"}, {"reset", "--hard", "HEAD~"}, {"stash"}, {"stash", "pop"}, {"mv", s.name(), s.name()},
		}
		if withGit && s.random.IntN(3) == 0 {
			s.git(work[s.random.IntN(len(work))]...)
		}
	}
}

func (s *sandbox) contents(covered *scope.Scope) map[string]string {
	files := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(s.root, "d*", "d*", "*"))
	for _, path := range paths {
		if name := filepath.ToSlash(path[len(s.root)+1:]); covered.Match(name) {
			data, _ := os.ReadFile(path)
			files[name] = string(data)
		}
	}
	return files
}

// Whether the area is walked or git lists it, and whatever git work goes on meanwhile.
func TestChangesAreExactlyThoseMade(t *testing.T) {
	for seed := range uint64(16) {
		s, withGit := &sandbox{T: t, root: t.TempDir(), random: rand.New(rand.NewPCG(seed, 0))}, seed%4 > 0
		if withGit {
			s.git("init")
			s.root = filepath.Join(s.root, strings.Repeat("app", int(seed%2)))
		}
		covered, _ := scope.Compile(s.root, []string{"d1/**", "d0/*/f 2", "d2/d0", "d3"}, false)
		area, later := NewArea(s.root, false), time.Now().Add(time.Hour)
		area.AddExact(covered)
		s.stir(withGit)
		for round := range 3 {
			before := area.Take(later)
			if withGit {
				listed, err := area.askGit(later)
				if err != nil {
					t.Fatal(err)
				}
				before = area.describe(listed, later)
			}
			late, old := area.Take(time.Time{}), s.contents(covered)
			s.stir(withGit)

			want, got, files := map[string]Event{}, map[string]Event{}, s.contents(covered)
			for name := range old {
				want[name] = Removed
			}
			for name := range files {
				want[name] = map[bool]Event{true: Created, false: Changed}[old[name] == ""]
			}
			maps.DeleteFunc(want, func(name string, _ Event) bool { return old[name] == files[name] })
			now, changes := area.Since(Decode(string(before.Encode())), later)
			var blobs, names []string
			for _, c := range changes {
				if got[c.Name] = c.What; c.Before.Blob != "" {
					blobs, names = append(blobs, c.Before.Blob), append(names, c.Name)
				}
			}
			if !maps.Equal(got, want) || !now.Complete {
				t.Fatalf("seed %d, round %d: got %v, want %v", seed, round, got, want)
			}
			texts := map[string]string{}
			git.ReadBlobs(s.root, blobs, 100, later, func(i int, data string, _ bool) { texts[names[i]] = data })
			for _, name := range names {
				if texts[name] != old[name] {
					t.Errorf("seed %d, round %d: %s held %q, not %q", seed, round, name, old[name], texts[name])
				}
			}
			_, sinceLate := area.Since(late, later)
			if cut, changes := area.Since(before, time.Time{}); late.Complete || cut.Complete || len(sinceLate)+len(changes) > 0 {
				t.Errorf("seed %d: a survey that ran out of time hid that, or made changes up", seed)
			}
		}
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("# branch.oid abc\x001 .M N... 100644 100644 100644 a b c d\x00u UU N... 1 2 3 4 a b c d\x00? e/\x00! f\x00")
	f.Add("abc\x00name\x00blob\x00stamp\x00note\x00sum\x00head\x00true")
	f.Fuzz(func(t *testing.T, data string) {
		l := parseStatus(data)
		l.addUnwatched(os.DevNull, data, len(data)%2 == 0)
		if s := Decode(data); s.Complete && string(s.Encode()) != data {
			t.Errorf("%q became %q", data, s.Encode())
		}
	})
}
