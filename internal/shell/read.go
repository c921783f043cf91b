package shell

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Limits. What lies beyond one is opaque.
const (
	maxSource = 1 << 20  // bytes of shell parsed, nested scripts included
	maxPatch  = 16 << 20 // bytes of a patch
	maxWork   = 400_000  // statements, words, tokens and blocks of text
	blockSize = 64       // bytes of text that count as one unit of work
	maxDepth  = 100      // nested statements, wrappers and expressions
	maxFrames = 1000     // the parser's stack
	maxFields = 1024     // words from one brace list
	maxPath   = 4096
)

// Unicode's noncharacters mark up text while it is being worked on. Unlike
// Unknown, they survive a second parse.
const (
	hole     = "\uFDD0"      // text that is only known when the command runs
	wild     = "\uFDD1"      // the next character is a live wildcard
	tempPath = "/dev/\uFDD2" // a temporary path, as from mktemp
	marks    = "\xef\xb7"    // how each of them begins
)

// A reader follows one command.
type reader struct {
	state
	progress
	env Env
	out Effects

	work, parsed, depth int
	program             string // the one whose writes are being listed
	editing             bool   // and the command gives it the text
	seen                map[seenPath]bool
	files               map[string]string // content that the command itself wrote
	links               map[string]string // symlinks that it made, and their targets
	made                map[string]bool   // directories that it made
	funcs               map[string]*syntax.Stmt
}

// Read works out the effects of a command. Whatever it cannot follow,
// such as a syntax error or an unknown program, makes the result opaque.
func Read(command string, env Env) (effects Effects) {
	r := newReader(env)
	defer r.finish(&effects)
	r.exited = unreachable
	r.follow(command)
	if r.work <= maxWork {
		r.out.Flow.Succeeded = r.ifSucceeded & r.exited
	}
	return
}

// follow reads a whole command, in the language of its shell.
func (r *reader) follow(command string) {
	if r.env.Language == PowerShell {
		r.set(psStartDir, r.dir)
		r.powerShell(command)
	} else {
		r.source(command, hole)
	}
}

func newReader(env Env) *reader {
	r := &reader{env: env, seen: map[seenPath]bool{}, files: map[string]string{}, links: map[string]string{},
		made: map[string]bool{}, funcs: map[string]*syntax.Stmt{}}
	r.dir = filepath.ToSlash(env.Dir)
	r.params = []string{hole}
	if env.Home != "" {
		r.bind(binding{name: "HOME", values: []string{filepath.ToSlash(env.Home)}, exported: true})
	}
	r.bind(binding{name: "TMPDIR", values: []string{tempPath}, exported: true})
	return r
}

// finish hands over the result. A bug here must not take the hook down.
func (r *reader) finish(effects *Effects) {
	if recover() != nil {
		r.opaque()
	}
	*effects = r.out
}

func (r *reader) opaque() {
	r.out.Opaque = true
	r.logChange(nil)
}

// spend counts work, and reports whether there is room for it.
func (r *reader) spend(units int) bool {
	r.work += units
	if r.work > maxWork {
		r.opaque()
	}
	return r.work <= maxWork
}

// enter goes one level down. If it reports true, leave must follow.
func (r *reader) enter() bool {
	if !r.spend(1) || r.depth >= maxDepth {
		r.opaque()
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

// source follows a script in the current shell and returns what it prints.
func (r *reader) source(text, stdin string) string {
	if !r.spend(blockSize) {
		return hole
	}
	text = r.withinLimit(text)
	stmts, err := parse(text)
	var syntaxErr syntax.ParseError
	if errors.As(err, &syntaxErr) {
		// Bash lets the end of the input close a heredoc.
		if stop, ok := strings.CutPrefix(syntaxErr.Text, "unclosed here-document "); ok {
			r.opaque()
			stmts, err = parse(strings.TrimSuffix(text, "\n") + "\n" + strings.Trim(stop, "`\""))
		}
	}
	if err != nil || !known(text) {
		r.opaque()
		defer func(before StepSet) { r.exited &= before }(r.proven) // the rest may end in any way
	}
	return r.list(stmts, stdin)
}

// withinLimit returns as much of a script as there is room to parse.
func (r *reader) withinLimit(text string) string {
	if room := max(maxSource-r.parsed, 0); len(text) > room {
		text = text[:room] + hole
	}
	r.parsed += len(text)
	return strings.ReplaceAll(strings.ToValidUTF8(text, hole), Unknown, hole)
}

// parse returns the statements of text. After an error they are those of the
// complete lines before it, which bash runs before it notices.
func parse(text string) ([]*syntax.Stmt, error) {
	var stmts []*syntax.Stmt
	var failed error
	for stmt, err := range syntax.NewParser().StmtsSeq(depthLimiter{strings.NewReader(text)}) {
		if err != nil {
			failed = err
		} else if failed == nil {
			stmts = append(stmts, stmt)
		}
	}
	if failed != nil {
		for len(stmts) > 0 && !endsLine(text, stmts[len(stmts)-1]) {
			stmts = stmts[:len(stmts)-1]
		}
	}
	return stmts, failed
}

func endsLine(text string, stmt *syntax.Stmt) bool {
	end := int(stmt.End().Offset())
	if end > len(text) {
		return false
	}
	rest := strings.TrimLeft(text[end:], " \t")
	return strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "#")
}

// depthLimiter ends the input when the parser, which has no limit of its own, has
// recursed too far. The parser asks for a kilobyte at a time.
type depthLimiter struct{ text *strings.Reader }

func (s depthLimiter) Read(p []byte) (int, error) {
	var pc [1]uintptr
	if runtime.Callers(maxFrames, pc[:]) > 0 {
		return 0, errors.New("nested too deeply")
	}
	return s.text.Read(p)
}
