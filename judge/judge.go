package judge

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/rulebook"
	"stet/internal/watch"
)

// Options say what [Serve] serves, and how it reports to its caller. Either function may be nil.
type Options struct {
	// Dir is a directory inside the project.
	Dir string
	// Ready is called once, with the page's full URL. That holds the token, so
	// it is for the person alone.
	Ready func(url string)
	// Viewers is called, one call at a time, when the number of open pages changes.
	Viewers func(n int)
}

// A server is one run of the judge.
type server struct {
	store      *canon.Store
	token      string
	watcher    watch.Watcher
	tabs       *tabs
	files      ops.FileCache
	history    history
	idByHandle sync.Map
	reads      atomic.Int64 // counts reads of the queue, so that a page can tell the newer of two states
	imports    sync.Mutex   // held from checking what the page saw until acting on it

	ip            string // the address that it listens on
	ownsLocalhost bool   // nobody else can answer at localhost on its port
}

// Serve runs the judge on ln, which must be a loopback listener, and closes
// it. It returns nil once ctx has ended and every draft verdict is settled.
func Serve(ctx context.Context, ln net.Listener, opts Options) error {
	defer ln.Close()
	addr, ok := ln.Addr().(*net.TCPAddr)
	if !ok || !addr.IP.IsLoopback() {
		return fmt.Errorf("the judge listens only on loopback, and %s is not that", ln.Addr())
	}
	store, err := rulebook.StoreAt(opts.Dir)
	if err != nil {
		return err
	}
	s := &server{store: store, token: rand.Text()}
	s.ip = addr.IP.String()
	twin, owned := claimLocalhost(addr)
	s.ownsLocalhost = owned
	s.reads.Store(time.Now().UnixMicro()) // above an earlier run's, for a page that outlives a restart
	s.tabs = newTabs(opts.Viewers, s.abandon)
	defer s.watcher.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	web := &http.Server{
		Handler:           guard(s.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	failed := make(chan error, 2)
	go func() { failed <- web.Serve(ln) }()
	if twin != nil {
		defer twin.Close()
		go func() { failed <- web.Serve(twin) }()
	}
	if opts.Ready != nil {
		opts.Ready("http://" + ln.Addr().String() + "/?token=" + s.token)
	}
	select {
	case err = <-failed:
		stop()
	case <-ctx.Done():
	}

	// A verdict that is being written gets a moment; a stalled download does not.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if web.Shutdown(grace) != nil {
		_ = web.Close()
	}
	s.tabs.close()
	return err
}

// abandon makes a draft verdict final, with its rule as it stands. If that fails,
// the draft's lease runs out within seconds, to the same effect.
func (s *server) abandon(id string) {
	if p, err := ops.Open(s.store.Root(), func(string) {}); err == nil {
		_, _ = p.Settle(context.Background(), id, nil)
	}
}
