package learn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/learn/history"
	"stet/internal/plain"
	"stet/internal/profile"
	"stet/internal/safefile"
)

// A userSetup is an installed assistant with its files of instructions.
type userSetup struct {
	history.Assistant
	files []*userFile
}

// userSetups leaves out an assistant with a file that cannot be read, and says so in the error.
func userSetups() (setups []userSetup, err error) {
	for _, a := range history.Assistants() {
		dir := a.Personal.Dir()
		if dir == "" {
			continue
		}
		s := userSetup{Assistant: a}
		for _, name := range a.Personal.Names {
			if f, readErr := readUserFile(filepath.Join(dir, name)); readErr != nil {
				err = errors.Join(err, readErr)
			} else {
				s.files = append(s.files, f)
			}
		}
		if len(s.files) == len(a.Personal.Names) {
			setups = append(setups, s)
		}
	}
	return setups, err
}

func (s userSetup) loaded() bool {
	return slices.ContainsFunc(s.files, func(f *userFile) bool { return f.loaded })
}

// activeFile returns the file that the assistant would read without stet.
func (s userSetup) activeFile() *userFile {
	for _, f := range s.files {
		if strings.TrimSpace(f.withoutBlock()) != "" {
			return f
		}
	}
	return s.files[len(s.files)-1]
}

// Load puts the profile where each installed assistant reads it, and returns lines to print.
func Load(ctx context.Context) ([]string, error) {
	text, err := profile.Read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no profile to load; make one with: stet learn")
	} else if err != nil {
		return nil, err
	}
	setups, err := userSetups()
	if err != nil {
		return nil, err
	}
	if len(setups) == 0 {
		return nil, errors.New("found no assistant to load the profile into; start yours once, then try again")
	}
	return placeProfile(ctx, setups, text)
}

// reload brings the profile up to date where it is loaded, and nowhere else.
func reload(ctx context.Context) error {
	setups, unreadable := userSetups()
	setups = slices.DeleteFunc(setups, func(s userSetup) bool { return !s.loaded() })
	if len(setups) == 0 {
		return unreadable
	}
	text, err := profile.Read()
	if err == nil || errors.Is(err, fs.ErrNotExist) { // a deleted profile leaves no copy behind
		_, err = placeProfile(ctx, setups, text)
	}
	return errors.Join(unreadable, err)
}

// placeProfile writes nothing until it knows what each file is to hold.
func placeProfile(ctx context.Context, setups []userSetup, text string) (lines []string, err error) {
	path, err := profile.Path()
	if err != nil {
		return nil, err
	}
	if text, _, err = plain.Decode([]byte(text)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	since := firstLoaded(setups)
	if since.IsZero() {
		since = time.Now()
	}
	// Assistants may share one file through a symlink, and a copy serves them all.
	imports := map[string]string{}
	for _, s := range setups {
		target, line := safefile.Resolve(s.activeFile().path), s.Personal.ImportLine(path)
		if other, shared := imports[target]; shared && other != line {
			line = ""
		}
		imports[target] = line
	}
	wanted := map[*userFile]string{}
	for _, s := range setups {
		for _, f := range s.files {
			switch line, read := imports[safefile.Resolve(f.path)]; {
			case !read:
				wanted[f] = f.withoutBlock()
			case line != "":
				wanted[f], err = f.withBlock(line, since)
			default:
				wanted[f], err = f.withBlock(text, since)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	for _, s := range setups {
		for _, f := range s.files {
			if err := ctx.Err(); err != nil {
				return lines, err
			}
			if err := f.write(wanted[f]); err != nil {
				return lines, err
			}
		}
		f, how := s.activeFile(), "a copy"
		if imports[safefile.Resolve(f.path)] != "" {
			how = "an import"
		}
		if wanted[f] == f.text {
			lines = append(lines, fmt.Sprintf("%s already has the profile, as %s in %s", s.Title, how, f.path))
		} else {
			lines = append(lines, fmt.Sprintf("loaded the profile into %s, as %s in %s", s.Title, how, f.path))
		}
	}
	return lines, nil
}

// Unload takes the profile out of every assistant that it can, and returns lines to print, also with an error.
func Unload(context.Context) (lines []string, err error) {
	setups, err := userSetups()
	for _, s := range setups {
		for _, f := range s.files {
			if !f.loaded {
				continue
			}
			if writeErr := f.write(f.withoutBlock()); writeErr != nil && !errors.Is(writeErr, fs.ErrNotExist) {
				err = errors.Join(err, writeErr)
			} else {
				lines = append(lines, fmt.Sprintf("unloaded the profile from %s, in %s", s.Title, f.path))
			}
		}
	}
	if lines == nil && err == nil {
		lines = []string{"the profile is not loaded"}
	}
	return lines, err
}

// LoadedSince returns when the profile was loaded, or the zero time if it is not.
func LoadedSince() time.Time {
	setups, _ := userSetups() // a file that cannot be read counts as not loaded
	return firstLoaded(setups)
}

func firstLoaded(setups []userSetup) (first time.Time) {
	for _, s := range setups {
		for _, f := range s.files {
			if !f.since.IsZero() && (first.IsZero() || f.since.Before(first)) {
				first = f.since
			}
		}
	}
	return first
}
