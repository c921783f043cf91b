package learn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"stet/internal/markdown"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// The lines around the profile in a file of instructions. The first goes on
// with when it was loaded and what unloading must undo, so no other record is needed.
const (
	loadMark     = "stet:profile:"
	loadBegin    = "<!-- " + loadMark + "begin"
	loadEnd      = "<!-- " + loadMark + "end -->"
	loadNewFile  = " new-file"
	loadUnended  = " no-newline"
	loadGuidance = " (edit HUMAN.md, not this block; remove it with: stet learn --unload) -->"
)

// A userFile is a person's file of instructions, split around the profile's block.
type userFile struct {
	path, text    string
	before, after string
	loaded        bool
	since         time.Time
	created       bool // the file is there only for the block
	unended       bool // the person's text had no final line end
}

func readUserFile(path string) (*userFile, error) {
	data, err := safefile.Read(path, 8<<20)
	f := &userFile{path: path, text: string(data), before: string(data), created: errors.Is(err, fs.ErrNotExist)}
	if err != nil && !f.created {
		return nil, err
	}
	var marks []string
	offset := 0
	for line := range strings.Lines(f.text) {
		switch mark := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
		case strings.HasPrefix(mark, loadBegin):
			f.before, marks = f.text[:offset+strings.Index(line, loadBegin)], append(marks, mark)
		case mark == loadEnd:
			f.after, marks = f.text[offset+len(line):], append(marks, mark)
		}
		offset += len(line)
	}
	if len(marks) == 0 {
		return f, nil
	}
	if len(marks) != 2 || marks[0] == loadEnd || marks[1] != loadEnd {
		return nil, fmt.Errorf("the profile's block in %s is damaged, so the file was left alone; delete what remains from %q to %q, then try again", path, loadBegin, loadEnd)
	}
	stamp, _, _ := strings.Cut(strings.TrimPrefix(marks[0], loadBegin+" "), " ")
	f.since, _ = time.Parse(time.RFC3339, stamp)
	f.loaded, f.created, f.unended = true, strings.Contains(marks[0], loadNewFile), strings.Contains(marks[0], loadUnended)
	return f, nil
}

// own returns the file without the block and the line ends that came with it.
func (f *userFile) own() string {
	cut := func(s string) string {
		if rest, ok := strings.CutSuffix(s, plain.LineEnd(f.text)); ok {
			return rest
		}
		return strings.TrimSuffix(s, "\n")
	}
	before := f.before
	if once := cut(before); f.loaded && strings.HasSuffix(once, "\n") {
		if before = once; f.unended && f.after == "" {
			before = cut(before)
		}
	}
	return before + f.after
}

// with returns the file with body in its block.
func (f *userFile) with(body string, since time.Time) (string, error) {
	if strings.Contains(f.text, "\x00") {
		return "", fmt.Errorf("%s: %w", f.path, plain.ErrBinary)
	}
	eol, before, unended := plain.LineEnd(f.text), f.before, f.unended
	if !f.loaded && before != "" {
		if markdown.EndsInFence(before) {
			return "", fmt.Errorf("%s ends inside a code fence, where the profile would not count; close the fence, then try again", f.path)
		}
		if unended = !strings.HasSuffix(before, "\n"); unended {
			before += eol
		}
		before += eol
	}
	block := loadBegin + " " + since.UTC().Format(time.RFC3339)
	if f.created {
		block += loadNewFile
	}
	if unended {
		block += loadUnended
	}
	body = strings.NewReplacer("\r\n", "\n", loadMark, "stet profile ", "\x00", "").Replace(body)
	block += loadGuidance + "\n" + strings.TrimSpace(body) + "\n" + loadEnd + "\n"
	return before + strings.ReplaceAll(block, "\n", eol) + f.after, nil
}

func (f *userFile) write(text string) error {
	switch {
	case text == f.text:
		return nil
	case text == "" && f.created:
		return os.Remove(safefile.Resolve(f.path))
	}
	return safefile.Write(f.path, []byte(text), 0o600)
}
