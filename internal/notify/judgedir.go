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

// The files in a [JudgeDir].
const (
	startLockFile = "turn.lock" // held while a judge is looked for, started or stopped
	liveLockFile  = "live.lock" // held by the judge for as long as it lives
	urlFile       = "url"
	viewedFile    = "viewed" // exists while a page is open
	openedFile    = "opened" // touched when a browser is sent to the page
	wantedFile    = "wanted" // touched when someone is given the address
)

// A JudgeDir is the directory in which a clone's running judge records its
// address. Only the user can read it.
type JudgeDir struct {
	store  *canon.Store
	dir    string
	unlock func()
}

// Find returns the judge directory of a store, without locking it.
func Find(store *canon.Store) (*JudgeDir, error) {
	home := filepath.Dir(safefile.Resolve(store.StateDir()))
	name := session.Digest(home)
	dir, cacheErr := makeInCache(name, home)
	if cacheErr == nil {
		return &JudgeDir{store: store, dir: dir}, nil
	}
	dir, tempErr := privateTempDir("stet-judge-" + name)
	if tempErr != nil {
		return nil, errors.Join(cacheErr, tempErr)
	}
	return &JudgeDir{store: store, dir: dir}, nil
}

// makeInCache makes a judge directory in the user's cache, unless that is inside the project.
func makeInCache(name, project string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "stet", "judges", name)
	if rel, err := filepath.Rel(project, safefile.Resolve(dir)); err == nil && filepath.IsLocal(rel) {
		return "", errors.New("the cache directory is inside the project")
	}
	return dir, os.MkdirAll(dir, 0o700)
}

// Lock locks and returns the judge directory of a store, once nobody else is starting or stopping its judge.
func Lock(ctx context.Context, store *canon.Store) (*JudgeDir, error) {
	d, err := Find(store)
	if err != nil {
		return nil, err
	}
	d.unlock, err = safefile.Lock(ctx, d.path(startLockFile))
	return d, err
}

// Unlock ends [Lock]. It may be called again.
func (d *JudgeDir) Unlock() {
	if d.unlock != nil {
		d.unlock()
		d.unlock = nil
	}
}

func (d *JudgeDir) path(name string) string { return filepath.Join(d.dir, name) }

// tryLive takes the lock that a running judge holds, without waiting for it.
func (d *JudgeDir) tryLive() (release func(), err error) {
	once, cancel := context.WithCancel(context.Background())
	cancel()
	return safefile.Lock(once, d.path(liveLockFile))
}

// Address returns the address of the judge that is running, or "". That judge
// then stays long enough for the address to be used.
func (d *JudgeDir) Address() string {
	if release, err := d.tryLive(); err == nil {
		release()
		return ""
	}
	d.touch(wantedFile)
	url, _ := safefile.Read(d.path(urlFile), 4096)
	return strings.TrimSpace(string(url))
}

// Register records this process as the clone's judge, serving at url, until unregister is called.
func (d *JudgeDir) Register(url string) (unregister func(), err error) {
	release, err := d.tryLive()
	if err != nil {
		return nil, errors.New("another judge is serving this project")
	}
	forget := func() {
		for _, name := range []string{urlFile, viewedFile, openedFile, wantedFile} {
			_ = os.Remove(d.path(name))
		}
	}
	forget() // whatever a killed judge left
	if err := os.WriteFile(d.path(urlFile), []byte(url+"\n"), 0o600); err != nil {
		release()
		return nil, err
	}
	return func() { forget(); release() }, nil
}

// SetViewed records whether any page is open.
func (d *JudgeDir) SetViewed(viewed bool) {
	_ = os.Remove(d.path(openedFile))
	if viewed {
		d.touch(viewedFile)
	} else {
		_ = os.Remove(d.path(viewedFile))
		d.touch(wantedFile) // it may only be reloading
	}
}

// hasPage reports whether a page is open, or about to be.
func (d *JudgeDir) hasPage() bool {
	return d.age(viewedFile) < never || d.age(openedFile) < loadTime
}

// never is the age of a file that does not exist.
const never = time.Duration(1<<63 - 1)

func (d *JudgeDir) age(name string) time.Duration {
	info, err := os.Stat(d.path(name))
	if err != nil {
		return never
	}
	return time.Since(info.ModTime())
}

func (d *JudgeDir) touch(name string) { _ = os.WriteFile(d.path(name), []byte("\n"), 0o600) }
