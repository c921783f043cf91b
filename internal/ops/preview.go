package ops

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/scope"
)

// A Preview is what would come of an entry as it is being worded.
type Preview struct {
	Problem string `json:"problem"` // why it would be refused
	Weak    string `json:"weak"`    // why it would make a poor rule

	Files    int         `json:"files"`    // that its scope matches
	Complete bool        `json:"complete"` // every file was looked at
	Sample   []string    `json:"sample"`   // the first few
	Missed   []Unmatched `json:"missed"`
}

// An Unmatched is a glob that matches no file, and one like it that does, if any.
type Unmatched struct {
	Glob string `json:"glob"`
	Near string `json:"near"`
}

// A FileCache spares [Project.Preview] a listing of the project at each keystroke.
// The zero value is ready, and goroutines may share it.
type FileCache struct {
	mu       sync.Mutex
	root     string
	taken    time.Time
	files    []string
	complete bool
}

func (c *FileCache) list(ctx context.Context, root string) (files []string, complete bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.root != root || time.Since(c.taken) > 10*time.Second {
		c.files, c.complete = listFiles(context.WithoutCancel(ctx), root)
		c.root, c.taken = root, time.Now()
	}
	return c.files, c.complete
}

// Preview checks a wording and a scope as saving them would, and writes nothing.
// Empty text is no problem: it stands for no entry.
func (p *Project) Preview(ctx context.Context, cache *FileCache, kind canon.Kind, text string, globs []string) (Preview, error) {
	const sampled = 6
	v := Preview{Sample: []string{}, Missed: []Unmatched{}}
	store, err := p.Store()
	if err != nil {
		return v, err
	}
	root := store.Root()
	if strings.TrimSpace(text) != "" {
		e, err := store.Check(kind, canon.Entry{Text: text, Globs: globs})
		if kind == canon.Rule {
			v.Weak = english.WeakRule(text)
		} else if err == nil {
			err = checkNote(e)
		}
		if err != nil {
			v.Problem = err.Error()
		}
	}
	if globs, err = scope.Normalize(root, globs); err != nil {
		v.Problem = err.Error()
		return v, nil
	}

	var files []string
	files, v.Complete = cache.list(ctx, root)
	for _, g := range globs {
		if strings.HasPrefix(g, "!") || firstMatch(root, g, files, store.IgnoresCase()) != "" {
			continue
		}
		if ignored := p.ignoredMatches(g); len(ignored) > 0 {
			files = slices.Concat(files, ignored)
		} else {
			v.Missed = append(v.Missed, Unmatched{g, p.nearMatch(g, files)})
		}
	}
	compiled, _ := scope.Compile(root, globs, store.IgnoresCase()) // Normalize has checked them
	for _, file := range files {
		// The names of stet's own files hold the ids of open questions.
		if compiled.Match(file) && !strings.HasPrefix(file, ".stet/") {
			v.Files++
			if v.Files <= sampled {
				v.Sample = append(v.Sample, file)
			}
		}
	}
	return v, nil
}

// ScopeFault says why globs that a model suggests will not do, or returns "".
func (p *Project) ScopeFault(ctx context.Context, cache *FileCache, globs []string) string {
	globs, err := scope.Normalize(p.Root(), globs)
	if err != nil {
		return err.Error()
	}
	for _, g := range globs {
		if files, _ := cache.list(ctx, p.Root()); !strings.HasPrefix(g, "!") && firstMatch(p.Root(), g, files, false) == "" {
			return g + " matches no file"
		}
	}
	return ""
}

// FieldsFault says why a rule with these globs could not have the fields, or returns "".
func (p *Project) FieldsFault(fields canon.Fields, globs []string) string {
	rule := canon.Entry{Text: "any rule", Globs: globs}
	rule.SetFields(fields)
	if _, err := p.validate(canon.Rule, rule); err != nil {
		return err.Error()
	}
	return ""
}
