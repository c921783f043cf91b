// Package browser runs a Chrome, Chromium, Edge or Brave that is already on
// the machine, headless and with a scratch profile. It downloads nothing.
//
// Start with [Launch]. The browser is driven through a pipe, so it listens on
// no port, and it ends with this process however that ends.
package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"

	"stet/internal/plain"
)

const startLimit = time.Minute

// A Browser is a running browser, connected to rod.
type Browser struct {
	*rod.Browser
	close func() error
}

// Close ends the browser and removes its profile. It may be called again.
func (b *Browser) Close() error { return b.close() }

// Launch starts the browser that [Find] finds, with any further flags. It has
// no page open, and runs until it is closed or ctx is done.
func Launch(ctx context.Context, extra ...string) (*Browser, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	p, err := start(path, extra)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	ctx, cancel := context.WithCancel(ctx)
	b := &Browser{close: sync.OnceValue(func() error {
		cancel()
		return p.stop()
	})}
	context.AfterFunc(ctx, func() { _ = b.Close() })

	overdue := time.AfterFunc(startLimit, p.pipe.close)
	defer overdue.Stop()
	b.Browser = rod.New().Context(ctx).ControlURL("").Client(cdp.New().Start(p.pipe)).NoDefaultDevice()
	if err := b.Connect(); err != nil {
		if ctx.Err() != nil {
			return nil, errors.Join(ctx.Err(), b.Close())
		}
		return nil, errors.Join(fmt.Errorf("%s did not start as a headless browser%s", path, p.lastLogLine()), b.Close())
	}
	return b, nil
}

// A process is a browser's processes, with the directory that holds all it writes.
type process struct {
	dir   string
	cmd   *exec.Cmd
	pipe  *pipe
	group *group
}

func start(path string, extra []string) (_ *process, err error) {
	p := &process{}
	if p.dir, err = os.MkdirTemp("", scratchPrefix); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = p.stop()
		}
	}()
	if p.dir, err = filepath.Abs(p.dir); err != nil {
		return nil, err
	}
	if p.group, err = newGroup(p.dir); err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(p.dir, logFile))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if p.pipe, err = newPipe(); err != nil {
		return nil, err
	}
	defer p.pipe.closeChildEnds()
	p.cmd = exec.Command(path, append(flags(filepath.Join(p.dir, "profile")), extra...)...)
	p.cmd.Dir, p.cmd.Stderr = p.dir, log
	// The temporary directory is relative because it holds a socket, whose path must be short.
	p.cmd.Env = append(p.cmd.Environ(), "TMPDIR=.", "MAC_CHROMIUM_TMPDIR=.", "CHROME_CONFIG_HOME="+p.dir, "BREAKPAD_DUMP_LOCATION="+p.dir)
	return p, p.group.start(p.cmd, p.pipe)
}

const (
	scratchPrefix = "stet-browser-"
	logFile       = "stderr"
)

// stop kills the browser, which has nothing worth saving, and removes its directory.
func (p *process) stop() (err error) {
	if p.group != nil {
		p.group.kill()
	}
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
	if p.pipe != nil {
		p.pipe.close()
	}
	for range 100 { // a dying child can still hold or make a file
		if err = os.RemoveAll(p.dir); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}

// lastLogLine returns ": " and the browser's fatal or last log line, or "" if it logged nothing.
func (p *process) lastLogLine() string {
	log, _ := os.ReadFile(filepath.Join(p.dir, logFile))
	log = bytes.TrimSpace(log)
	if len(log) == 0 {
		return ""
	}
	if i := bytes.Index(log, []byte(":FATAL:")); i >= 0 { // a stack trace follows it
		log, _, _ = bytes.Cut(log[i+1:], []byte("\n"))
	}
	return ": " + plain.Clip(plain.Line(string(log[bytes.LastIndexByte(log, '\n')+1:])), 300)
}
