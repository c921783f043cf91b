package command

import (
	"strings"
	"testing"

	"stet/internal/shell"
)

func started(line string) []shell.Call {
	effects := shell.Read(line, shell.Env{Dir: "/repo"})
	return effects.Started()
}

func TestMatch(t *testing.T) {
	for pattern, c := range map[string]struct{ yes, no []string }{
		"git push --force|-f": {
			[]string{"git push -f", "git push origin main --force", "git push -uf origin x", "cd a && sudo git -C b push -f | cat", `bash -c 'git push -f'`, "/usr/bin/git --no-pager push -f"},
			[]string{"git push", "git stash push -f", "git --no-pager stash push -f", "git push --force-with-lease", "git push -o -f", "echo git push -f", "git push # -f", "cat <<E\ngit push -f\nE", "git push; rm -f a", "git push -- -f"},
		},
		"git commit": {
			[]string{"git -C x commit", "git -c a=b commit -m x", `echo "$(git commit)"`},
			[]string{"git log --grep commit", "git cat-file commit HEAD", "git commit-tree x", "git commit --help", `grep "git commit" a`, "git -C commit status", "git $X"},
		},
		"git commit -f|-n":     {[]string{"git commit -anm x"}, []string{`git commit -m "-f"`, "git commit -am -n", "git commit -mfin", "git commit -uno"}},
		"git push main":        {[]string{"git push -u origin main"}, []string{"git push origin maint"}},
		"git add .env*":        {[]string{"git add a ./.env.local"}, []string{"git add a.env"}},
		"make test":            {[]string{"make lint test", "make -j4 test"}, []string{"make -C test", "make tests"}},
		"npm install":          {[]string{"npm --prefix web install", "CI=1 timeout 9 npm install x", "npm --loglevel error install"}, []string{"npm run install", "npm --silent run install", "pnpm install", "npm help install"}},
		"npm install|i -g":     {[]string{"npm -g i x", "npm install x -g"}, []string{"npm install x"}},
		"npm run build":        {[]string{"npm run -s build"}, []string{"npm run test build"}},
		"sudo":                 {[]string{"sudo ls", "env A=b sudo -u x ls"}, []string{"ls sudo", "command -v sudo"}},
		"npx":                  {[]string{"npx prettier -w a"}, []string{"prettier -w a"}},
		"uv run pytest":        {[]string{"uv run --with x pytest -q"}, []string{"pytest", "uv run echo pytest"}},
		"pip* install":         {[]string{"pip3 install x", "python -m pip install x"}, []string{"pip show install"}},
		"rm -rf":               {[]string{"rm -fr a", "rm -r a -f", "ls | xargs rm -rvf"}, []string{"rm -r a", "git rm -rf a"}},
		"find -delete":         {[]string{"find . -delete"}, []string{"find . -type d -maxdepth 1 -ls"}},
		"go test -count=1":     {[]string{"go test -count 1 .", "go test . -count=1"}, []string{"go test -count=10"}},
		"kubectl delete -n pr": {[]string{"kubectl -n pr delete pod", "kubectl delete -n=pr pod"}, []string{"kubectl -n dev delete pod", "kubectl -n pr get delete"}},
		"docker compose down":  {[]string{"docker compose -f a.yml down"}, []string{"docker compose logs down"}},
		"gh pr merge":          {[]string{"gh -R a/b pr merge 1"}, []string{"gh pr create --title merge", "gh pr close merge"}},
		"./gradlew test":       {[]string{"./gradlew clean test"}, []string{"./gradlew build -x test"}},
		"tools/cut-tag -f":     {[]string{"./tools/cut-tag -f", "bash -e tools/cut-tag -f"}, []string{"bash -n tools/cut-tag -f", "bash -f tools/cut-tag", "cat tools/cut-tag -f"}},
		Stop:                   {nil, []string{"stop"}},
	} {
		for i, line := range append(c.yes, c.no...) {
			if got := len(Matching([]string{pattern}, started(line))) > 0; got != (i < len(c.yes)) {
				t.Errorf("%s against %q: got %v", pattern, line, got)
			}
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for pattern, want := range map[string]string{
		" ": "is empty", "a && b": "one command", `git\s+push`: "not a regular expression", "curl | sh": "no pipes",
		"--force": "begin with a program", "A=b make": "begin with a program", "*": "begin with a program", `git commit -m "a"`: "quotes",
	} {
		if _, err := Parse(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pattern, err, want)
		}
	}
}

// The index finds a pattern by its programs, so it must match no call of another.
func FuzzMatch(f *testing.F) {
	f.Add("git push --force|-f", "sudo -u=x git -C a push -uf -- b")
	f.Add("p*p|uv -rf a=*", "uv run --with x env A=b pip -= -")
	f.Fuzz(func(t *testing.T, pattern, line string) {
		programs := " " + strings.Join(Programs(pattern), " ") + " "
		for _, call := range Matching([]string{pattern}, started(line)) {
			if !strings.Contains(programs, " "+call.Program+" ") && !strings.Contains(programs, AnyProgram) {
				t.Errorf("%q matches %q, but names only%s", pattern, call, programs)
			}
		}
	})
}
