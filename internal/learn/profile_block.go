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

// The markers around the profile in a file of instructions. The opening one also holds
// when it was loaded and what unloading must undo, so no other record is needed.
const (
	loadMark      = "stet:profile:"
	loadBegin     = "<!-- " + loadMark + "begin"
	loadEnd       = "<!-- " + loadMark + "end -->"
	loadNewFile   = " new-file"
	loadNoNewline = " no-newline"
	loadGuidance  = " (edit HUMAN.md, not this block; remove it with: stet learn --unload) -->"
)

// A userFile is a person's file of instructions, split around the profile's block.
type userFile struct {
	path, text     string
	before, after  string
	loaded         bool
	since          time.Time
	created        bool // the file is there only for the block
	noFinalNewline bool // the person's text had no final line end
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
			f.before = f.text[:offset+strings.Index(line, loadBegin)]
			marks = append(marks, mark)
		case mark == loadEnd:
			f.after = f.text[offset+len(line):]
			marks = append(marks, mark)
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
	f.loaded = true
	f.created = strings.Contains(marks[0], loadNewFile)
	f.noFinalNewline = strings.Contains(marks[0], loadNoNewline)
	return f, nil
}

// withoutBlock returns the file without the block and the line ends that came with it.
func (f *userFile) withoutBlock() string {
	cut := func(s string) string {
		if rest, ok := strings.CutSuffix(s, plain.LineEnd(f.text)); ok {
			return rest
		}
		return strings.TrimSuffix(s, "\n")
	}
	before := f.before
	if once := cut(before); f.loaded && strings.HasSuffix(once, "\n") {
		before = once
		if f.noFinalNewline && f.after == "" {
			before = cut(before)
		}
	}
	return before + f.after
}

// withBlock returns the file with body in its block.
func (f *userFile) withBlock(body string, since time.Time) (string, error) {
	if strings.Contains(f.text, "\x00") {
		return "", fmt.Errorf("%s: %w", f.path, plain.ErrBinary)
	}
	eol, before, noFinalNewline := plain.LineEnd(f.text), f.before, f.noFinalNewline
	if !f.loaded && before != "" {
		if markdown.EndsInFence(before) {
			return "", fmt.Errorf("%s ends inside a code fence, where the profile would not count; close the fence, then try again", f.path)
		}
		noFinalNewline = !strings.HasSuffix(before, "\n")
		if noFinalNewline {
			before += eol
		}
		before += eol
	}
	block := loadBegin + " " + since.UTC().Format(time.RFC3339)
	if f.created {
		block += loadNewFile
	}
	if noFinalNewline {
		block += loadNoNewline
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
