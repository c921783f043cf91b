package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"stet/canon"
	"stet/internal/notify"
	"stet/internal/notify/terminal"
	"stet/judge"
)

const (
	defaultPort = 7838
	portsToTry  = 13
)

// serveOptions are the flags that serve and demo share.
type serveOptions struct {
	flags  *flagSet
	port   int
	noOpen bool
}

func serveFlags(flags *flagSet) *serveOptions {
	s := &serveOptions{flags: flags, port: defaultPort}
	bind(flags, &s.port, "port", numberOperand, "listen on this loopback port or one of the next twelve; 0 takes any")
	bind(flags, &s.noOpen, "no-open", noValue, "do not start a browser")
	return s
}

func (s *serveOptions) check(args []string) error {
	if s.port < 0 || s.port > 65535 {
		return usagef("--port needs a number, 0 to 65535")
	}
	return atMost(0, args)
}

// inForeground serves until it is interrupted, unless a judge is serving already.
func (s *serveOptions) inForeground(ctx context.Context, c *console, store *canon.Store) error {
	judgeDir, err := notify.Lock(ctx, store)
	if err != nil {
		c.warnf("agents will not find this judge, and may start another: %v", err)
		return s.serve(ctx, c, store.Root(), nil, nil)
	}
	defer judgeDir.Unlock()
	address := judgeDir.Address()
	if address == "" {
		return s.serve(ctx, c, store.Root(), judgeDir, judgeDir.Unlock)
	}
	judgeDir.Unlock()
	if running, err := url.Parse(address); err == nil && s.flags.Changed("port") && running.Port() != strconv.Itoa(s.port) {
		return s.serve(ctx, c, store.Root(), nil, nil)
	}
	c.warnf("a judge is already serving this project")
	c.showJudge(address, !s.noOpen)
	return nil
}

// inBackground serves until idle. Whoever started it holds the judge directory's lock
// until the address is printed, and then stops reading.
func (s *serveOptions) inBackground(ctx context.Context, c *console, dir string) error {
	signal.Ignore(syscall.SIGPIPE)
	p, err := c.projectAt(dir)
	if err != nil {
		return err
	}
	store, err := p.Store()
	if err != nil {
		return err
	}
	judgeDir, err := notify.Find(store)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.noOpen = true
	return s.serve(ctx, c, store.Root(), judgeDir, func() {
		go func() {
			judgeDir.AwaitIdle(ctx)
			stop()
		}()
	})
}

// serve runs a judge until ctx ends or a signal comes. Given a judgeDir, it
// registers its address there and then calls registered.
func (s *serveOptions) serve(ctx context.Context, c *console, dir string, judgeDir *notify.JudgeDir, registered func()) error {
	ln, err := s.listen(ctx)
	if err != nil {
		return withHint(err, "judge in the terminal instead: stet decide")
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var registerErr error
	var unregister func()
	opts := judge.Options{Dir: dir, Ready: func(address string) {
		if judgeDir != nil {
			unregister, registerErr = judgeDir.Register(address)
			if registerErr != nil {
				stop()
				return
			}
			registered()
		}
		c.showJudge(address, !s.noOpen)
	}}
	if judgeDir != nil {
		opts.Viewers = func(n int) { judgeDir.SetViewed(n > 0) }
	}
	err = judge.Serve(ctx, ln, opts)
	if unregister != nil && registerErr == nil {
		unregister()
	}
	return errors.Join(err, registerErr)
}

func (s *serveOptions) listen(ctx context.Context) (net.Listener, error) {
	var ports []int
	for port := s.port; port > 0 && port < min(s.port+portsToTry, 65536); port++ {
		ports = append(ports, port)
	}
	if s.port == 0 || !s.flags.Changed("port") {
		ports = append(ports, 0)
	}
	var err error
	for _, port := range ports {
		var ln net.Listener
		if ln, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return ln, nil
		}
	}
	return nil, fmt.Errorf("cannot listen on loopback: %w", err)
}

// showJudge prints the judge's address, and opens it in a browser if that is wanted.
func (c *console) showJudge(address string, open bool) {
	c.printf("%s\n", address)
	if !open || terminal.Disabled() {
		return
	}
	if err := notify.Open(address); err != nil {
		u, _ := url.Parse(address)
		c.warnf("no browser was opened: %v", err)
		c.hintf("open that address yourself; from another machine, first run: ssh -L %s:127.0.0.1:%[1]s HOST", u.Port())
	}
}
