package notify

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/safefile"
	"stet/internal/session"
)

// The files of a post.
const (
	turnFile   = "turn.lock" // held while a judge is looked for, started or stopped
	liveFile   = "live.lock" // held by the judge for as long as it lives
	urlFile    = "url"
	viewedFile = "viewed" // exists while a page is open
	openedFile = "opened" // touched when a browser is sent to the page
	wantedFile = "wanted" // touched when someone is given the address
)

// A Post is where one clone's judge is found: a directory private to the user.
type Post struct {
	store  *canon.Store
	dir    string
	unlock func()
}

// Find returns the post of a store, without locking it.
func Find(store *canon.Store) (*Post, error) {
	home := filepath.Dir(safefile.Resolve(store.StateDir()))
	name := session.Digest(home)
	cache, err := os.UserCacheDir()
	if err == nil {
		dir := filepath.Join(cache, "stet", "judges", name)
		if rel, relErr := filepath.Rel(home, safefile.Resolve(dir)); relErr == nil && filepath.IsLocal(rel) {
			err = errors.New("the cache directory is inside the project")
		} else if err = os.MkdirAll(dir, 0o700); err == nil {
			return &Post{store: store, dir: dir}, nil
		}
	}
	dir, tempErr := privateTempDir("stet-judge-" + name)
	if tempErr != nil {
		return nil, errors.Join(err, tempErr)
	}
	return &Post{store: store, dir: dir}, nil
}

// Lock returns the post of a store, once nobody else is starting or stopping its judge.
func Lock(ctx context.Context, store *canon.Store) (*Post, error) {
	p, err := Find(store)
	if err != nil {
		return nil, err
	}
	p.unlock, err = safefile.Lock(ctx, p.path(turnFile))
	return p, err
}

// Unlock ends [Lock]. It may be called again.
func (p *Post) Unlock() {
	if p.unlock != nil {
		p.unlock()
		p.unlock = nil
	}
}

func (p *Post) path(name string) string { return filepath.Join(p.dir, name) }

func (p *Post) tryLive() (release func(), err error) {
	once, cancel := context.WithCancel(context.Background())
	cancel()
	return safefile.Lock(once, p.path(liveFile))
}

// Serving returns the address of the judge that is running, or "". That judge
// then stays long enough for the address to be used.
func (p *Post) Serving() string {
	if release, err := p.tryLive(); err == nil {
		release()
		return ""
	}
	p.touch(wantedFile)
	url, _ := safefile.Read(p.path(urlFile), 4096)
	return strings.TrimSpace(string(url))
}

// Occupy makes this process the post's judge, serving at url, until vacate is called.
func (p *Post) Occupy(url string) (vacate func(), err error) {
	release, err := p.tryLive()
	if err != nil {
		return nil, errors.New("another judge is serving this project")
	}
	forget := func() {
		for _, name := range []string{urlFile, viewedFile, openedFile, wantedFile} {
			_ = os.Remove(p.path(name))
		}
	}
	forget() // whatever a killed judge left
	if err := os.WriteFile(p.path(urlFile), []byte(url+"\n"), 0o600); err != nil {
		release()
		return nil, err
	}
	return func() { forget(); release() }, nil
}

// SetViewed records whether any page is open.
func (p *Post) SetViewed(viewed bool) {
	if _ = os.Remove(p.path(openedFile)); viewed {
		p.touch(viewedFile)
	} else {
		_ = os.Remove(p.path(viewedFile))
		p.touch(wantedFile) // it may only be reloading
	}
}

// watched reports whether a page is open, or about to be.
func (p *Post) watched() bool {
	return p.age(viewedFile) < never || p.age(openedFile) < loadTime
}

const never = time.Duration(1<<63 - 1)

func (p *Post) age(name string) time.Duration {
	info, err := os.Stat(p.path(name))
	if err != nil {
		return never
	}
	return time.Since(info.ModTime())
}

func (p *Post) touch(name string) { _ = os.WriteFile(p.path(name), []byte("\n"), 0o600) }
