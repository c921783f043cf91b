package shell

import (
	"path"
	"runtime/debug"
	"strings"
	"testing"
)

// unguarded is Read without the net that turns a panic into an opaque result.
func unguarded(command string, env Env) *reader {
	r := newReader(env)
	r.follow(command)
	return r
}

func pathological() map[string]string {
	rep := strings.Repeat
	const n = 1 << 20
	python := func(code string) string { return "python3 - <<'E'\n" + code + "\nE" }
	return map[string]string{
		"64MB word":    "touch " + rep("a", 64*n),
		"64MB heredoc": "cat > f <<E\n" + rep("a b\n", 16*n) + "E",
		"statements":   rep("a;", n),
		"arguments":    "rm " + rep("a ", n),
		"and":          rep("a&&", n/4) + "a",
		"pipes":        rep("a|", n/4) + "a",
		"subshells":    rep("( ", n),
		"substitution": rep("$(", n),
		"parameters":   rep("${a:-", n),
		"sums":         "touch $((" + rep("(", n),
		"long sum":     "touch $((" + rep("1+", n/4) + "1))",
		"tests":        "[[ " + rep("! ", n),
		"elif":         "if a; then b; " + rep("elif a; then b; ", n/20) + "fi",
		"backquotes":   "x `" + rep(`\`, n/2) + "`",
		"heredocs":     "x " + rep("<<a ", n/5) + "\n",
		"braces":       "touch " + rep("{a,b}", 200),
		"open braces":  "touch " + rep("{", n/2),
		"sequence":     "touch {1..99999999999} " + rep("{1..999}", 99),
		"loops":        rep("for a in {1..999}; do ", 9) + "touch $a; " + rep("done; ", 9),
		"whiles":       rep("while a; do a=$a.; ", 40) + rep("done; ", 40),
		"doubling":     "a=xx; " + rep("a=$a$a; ", 99) + "touch $a",
		"arrays":       "a=(x x); " + rep(`a=("${a[@]}" "${a[@]}"); `, 99) + "x",
		"variables":    rep("a=1 b=$c; ", n/12) + "x",
		"replace":      "a=" + rep("x", 2000) + "; for i in {1..999}; do " + rep("b=${a//x/$a}; b=${a##*x*x*y}; ", 99) + "done; x",
		"eval":         `a='eval "$a"; eval "$a"'; eval "$a"`,
		"wrappers":     rep("env ", n/5) + "x",
		"directories":  rep("pushd a; ", n/10) + "x",
		"big loop":     "for a in {1..999}; do for b in {1..999}; do cat > f <<E\n" + rep("x", n/2) + "\nE\ndone; done",
		"printf":       "printf " + rep("x", n/4) + "%s " + rep("a ", n/50) + "> f; x",
		"xargs":        "xargs -I a rm " + rep("a", n/2),
		"copies":       "cp " + rep("a ", n/50) + rep("d", n/2),
		"backups":      "sed -i'" + rep("*", n/4) + "' x " + rep(rep("a", 999)+" ", 200),
		"sed":          "sed '" + rep("/[", n/4) + "'; x",
		"flags":        "cp " + rep("-aaaaaaaaaaaaaaaa a ", n/50) + "d",
		"suffixes":     "sed " + rep(".a ", n/20) + "; x",
		"splitting":    "a='" + rep("x ", n/4) + "'; for i in {1..999}; do b=($a); done",
		"switches":     "for i in {1..999}; do perl -" + rep("w", n/2) + "; done",
		"brackets":     python(rep("(", n/2)),
		"calls":        python("def a():\n b();b()\ndef b():\n a();a()\n" + rep("a()\n", n/8) + "eval(x)"),
		"fors":         python("a=[" + rep("'x',", 999) + "]\n" + rep("for b in a: ", 50) + "open(b+c,'w')"),
		"members":      python("a" + rep(".a()", n/5) + ";eval(x)"),
		"patch":        "git apply <<E\n" + rep("--- a\n+++ b\n@@\n", n) + "E",
	}
}

func TestPathological(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	for name, command := range pathological() {
		if !unguarded(command, testEnv(t)).out.Opaque {
			t.Errorf("%s: not opaque", name)
		}
	}
}

func TestHugeHeredocIsStillAWrite(t *testing.T) {
	e := Read("cat > f <<'E'\n"+strings.Repeat("line\n", maxSource)+"E", testEnv(t))
	if len(e.Writes) != 1 || e.Writes[0].Path != "/repo/f" || e.Writes[0].Text != nil {
		t.Errorf("got %v, want a write of f without its text", summary(e))
	}
}

func BenchmarkPathological(b *testing.B) {
	for name, command := range pathological() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Read(command, testEnv(b))
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	env := testEnv(b)
	for b.Loop() {
		Read("cd web && sed -i 's/a/b/' src/a.ts && npx prettier --write src/a.ts 2>&1 | tail -5", env)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases(f) {
		f.Add(c.command)
	}
	f.Add("fs.writeFileSync('a\x00b', '')")
	f.Add("--- \"a/\\000\"\n+++ \"b/\\000\"\n@@ -1 +1 @@\n-a\n+b\n")
	f.Fuzz(func(t *testing.T, command string) {
		r := unguarded(command, testEnv(t))
		r.patch(command, patchOptions{strip: -1})
		for _, lang := range []string{"python", "node", "ruby", "perl", "php"} {
			r.script(lang, command, nil)
		}
		wantCleanPaths(t, r.out)
	})
}

func wantCleanPaths(t *testing.T, e Effects) {
	paths := e.Reads
	for _, w := range e.Writes {
		paths = append(paths, w.Path)
	}
	for _, p := range paths {
		if !path.IsAbs(p) || !exact(p) || strings.Contains(p, "//") || strings.Contains(p, "/./") || strings.Contains(p, Unknown) {
			t.Errorf("lists %q", p)
		}
	}
}
