package soak

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"stet/internal/testing/e2e"
)

var (
	length = flag.Duration("soak", 3*time.Second, "how long the agents work")
	seed   = flag.Uint64("seed", 1, "what each of them chooses to do; their interleaving is the system's")
)

const (
	agents      = 32
	hangTimeout = 3 * time.Minute // only guards against a hang
)

func TestMain(m *testing.M) { os.Exit(e2e.Main(m)) }

// A soak is the state that the agents and the person share.
type soak struct {
	*testing.T
	ctx       context.Context
	home      string
	checkouts []string // the main one, then linked worktrees
	ledger    ledger
	figures   figures
}

func TestSoak(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), *length+hangTimeout)
	defer cancel()
	s := &soak{T: t, ctx: ctx, home: t.TempDir()}
	s.makeCheckouts()
	p := newPerson(s, rand.New(rand.NewPCG(*seed, agents)))

	var working sync.WaitGroup
	until := time.Now().Add(*length)
	for i := range agents {
		a := newAgent(s, i, rand.New(rand.NewPCG(*seed, uint64(i))))
		working.Go(func() { a.work(until) })
	}
	gone := make(chan struct{})
	go func() {
		working.Wait()
		close(gone)
	}()
	p.work(until, gone)

	lost, duplicated := s.audit()
	t.Logf("%d agents and a person, for %v, with seed %d\n%s\nlost %d, duplicated %d\n%s",
		agents, *length, *seed, s.ledger.summary(), lost, duplicated, s.figures.table())
}

func (s *soak) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *soak) makeCheckouts() {
	top := s.TempDir()
	main := filepath.Join(top, "main")
	for i := range agents {
		s.must(os.MkdirAll(filepath.Join(main, area(i)), 0o777))
		s.must(os.WriteFile(filepath.Join(main, area(i), "code.go"), []byte("package code\n"), 0o666))
	}
	s.checkouts = []string{main, filepath.Join(top, "one"), filepath.Join(top, "two")}
	for _, line := range []string{
		"git init -q", "stet init", "git add -A", "git -c user.name=test -c user.email=test@example.invalid commit -qm start",
		"git worktree add -q ../one", "git worktree add -q ../two",
	} {
		words := strings.Fields(line)
		if out, err := s.command(main, words[0], words[1:]...).CombinedOutput(); err != nil {
			s.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
}

func area(agent int) string { return fmt.Sprint("area", agent) }

func (s *soak) command(dir, program string, args ...string) *exec.Cmd {
	if program != "git" {
		program = e2e.Binary(program)
	}
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + filepath.Dir(e2e.Binary("stet")) + ":" + os.Getenv("PATH"), "HOME=" + s.home, "STET_NO_OPEN=1", "GIT_CONFIG_NOSYSTEM=1",
	}
	return cmd
}

// output runs a command to its end. The error holds what it said.
func (s *soak) output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	s.figures.ended(cmd)
	if err != nil {
		err = fmt.Errorf("%q: %w: %s", cmd.Args[1:], err, &stderr)
	}
	return string(out), err
}

// stet runs a stet command, and times it under the command's name.
func (s *soak) stet(dir string, args ...string) (out string, ok bool) {
	return s.do("stet "+args[0], func() (string, error) { return s.output(s.command(dir, "stet", args...)) })
}

// do times an operation, and reports whether stet acknowledged it. The only
// refusal that is not a failure is to give up waiting for the lock.
func (s *soak) do(name string, operation func() (string, error)) (out string, ok bool) {
	start := time.Now()
	out, err := operation()
	s.figures.took(name, time.Since(start))
	if err != nil && strings.Contains(err.Error(), "is still writing") {
		s.figures.count(lockTimeouts)
	} else if err != nil {
		s.Errorf("%s: %v", name, err)
	}
	return out, err == nil
}
