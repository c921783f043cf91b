package shell

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A generator makes commands whose writes it knows. All of them are new files
// below the directory in which the command starts.
type generator struct {
	*rand.Rand
	count int
	want  []string
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) quote(s string) string {
	switch g.IntN(5) {
	case 0:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace(s) + `"`
	case 1:
		return "$'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "a", `\x61`).Replace(s) + "'"
	case 2:
		var b strings.Builder
		for _, c := range []byte(s) {
			switch {
			case c == '\n':
				b.WriteString("'\n'")
			case isLetter(c) || isDigit(c):
				b.WriteByte(c)
			default:
				b.Write([]byte{'\\', c})
			}
		}
		return b.String()
	case 3:
		if i := g.IntN(len(s)); i > 0 {
			return g.quote(s[:i]) + g.quote(s[i:])
		}
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// name returns a fresh name, quoted, and expects it with each suffix.
func (g *generator) name(dir string, suffixes ...string) string {
	g.count++
	name := fmt.Sprint("f", g.count, g.pick("", ".go", " a", "'", `"`, "$x", "*", ">y", ";z", "{a,b}", `\`, "#", "[1]"))
	for _, suffix := range suffixes {
		g.want = append(g.want, dir+"/"+name+suffix)
	}
	return g.quote(name)
}

func (g *generator) command(dir string, depth int) string {
	if depth == 0 {
		wrapper := g.pick("", "", "env A=1 ", "command ", "nice -n 1 ", "A=1 ")
		switch g.IntN(8) {
		case 0:
			return "echo text " + g.pick(">", ">> ", ">| ", "&> ", "2>") + g.name(dir, "")
		case 1:
			return wrapper + "touch " + g.name(dir, "1", "2") + g.pick("{1,2}", "{1..2}")
		case 2:
			return "echo a | " + wrapper + "tee " + g.name(dir, "")
		case 3:
			return "v=" + g.name(dir, ".x") + `; : > "${v}.x"`
		case 4:
			return "for v in " + g.name(dir, "") + " " + g.name(dir, "") + `; do touch "$v"; done`
		case 5:
			return "{ cat > " + g.name(dir, "") + " <<'TEXT'\ntouch " + g.name(dir) + "\nTEXT\n}"
		case 6:
			return wrapper + "cp /dev/null " + g.name(dir, "")
		}
		return "echo " + g.quote("x > "+g.name(dir)) + " 2>&1"
	}
	inner := func() string { return g.command(dir, g.IntN(depth)) }
	switch g.IntN(9) {
	case 0:
		return inner() + g.pick("; ", " && ", "\n", " # > no\n") + inner()
	case 1:
		return "(mkdir -p d && cd d && " + g.command(dir+"/d", depth-1) + ")"
	case 2:
		return g.pick("bash -c ", "env bash -c ", "eval ") + g.quote(inner())
	case 3:
		return "echo " + g.quote(inner()) + " | bash"
	case 4:
		return "if true; then " + inner() + "; fi"
	case 5:
		return `: "$( ` + inner() + ` )"`
	case 6:
		g.count++
		name := fmt.Sprint("fn", g.count)
		return name + "() { " + inner() + "; }; " + name
	case 7:
		return "case a in a) " + inner() + ";; esac"
	}
	return "{ " + inner() + "; } | cat"
}

func generate(seed uint64, dir string) (string, []string) {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	command := g.command(dir, 4)
	return command, sorted(g.want)
}

func TestGenerated(t *testing.T) {
	for seed := range uint64(5000) {
		command, want := generate(seed, "/repo")
		e := Read(command, testEnv(t))
		var got []string
		for _, w := range e.Writes {
			if w.Kind != MakeDir {
				got = append(got, w.Path)
			}
		}
		if !slices.Equal(sorted(got), want) || e.Opaque {
			t.Fatalf("seed %d: %s\n got %q, opaque %v\nwant %q", seed, command, got, e.Opaque, want)
		}
	}
}

// Bash must write the same files, with the text that Read gives for them.
func TestGeneratedAgainstBash(t *testing.T) {
	env := testEnv(t)
	if _, err := exec.LookPath("bash"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	for seed := range uint64(150) {
		env.Dir = t.TempDir()
		command, want := generate(seed, env.Dir)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		bash := exec.CommandContext(ctx, "bash", "-c", command)
		bash.Dir, bash.Env = env.Dir, []string{"PATH=" + os.Getenv("PATH")}
		out, err := bash.CombinedOutput()
		cancel()
		if err != nil {
			t.Fatalf("seed %d: %s\n%v: %s", seed, command, err, out)
		}
		var got []string
		err = filepath.WalkDir(env.Dir, func(name string, d os.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				got = append(got, name)
			}
			return err
		})
		if err != nil || !slices.Equal(sorted(got), want) {
			t.Fatalf("seed %d: %s\nbash wrote %q (%v)\nwant %q", seed, command, got, err, want)
		}
		for _, w := range Read(command, env).Writes {
			if data, _ := os.ReadFile(w.Path); w.Text != nil && w.Text.Whole != string(data) {
				t.Errorf("seed %d: %s\n%s holds %q, not %q", seed, command, w.Path, data, w.Text.Whole)
			}
		}
	}
}
