package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"stet/canon"
	"stet/internal/agentsmd"
	"stet/internal/notify"
	"stet/internal/notify/terminal"
	"stet/judge"
)

const (
	defaultPort = 7838
	portsToTry  = 13
)

var serveCommand = command{
	name:    "serve",
	summary: "judge questions and proposals in the browser",
	about: `Open the judge: a local page where you compare variants blind, settle proposals,
and edit rules and notes. A bare "stet" does the same. It first does what stet
init does. The address that it
prints holds a token, so keep it to yourself. If a judge is already serving this
project, stet opens that one.`,
	example: `stet serve --no-open`,
	setup: func(flags *flagSet) runFunc {
		s := serveFlags(flags)
		budget := bind(flags, new(0), "budget", tokensOperand, "first do what stet sync does with this budget")
		background := flags.String("background", "", "") // unlisted: an ask starts the judge with it
		flags.Lookup("background").Hidden = true
		return func(ctx context.Context, c *console, args []string) error {
			if err := s.check(args); err != nil {
				return err
			}
			if *background != "" {
				return s.inBackground(ctx, c, *background)
			}
			if err := checkBudget(*budget); flags.Changed("budget") && err != nil {
				return err
			}
			store, err := prepareToServe(ctx, c, *budget)
			if err != nil {
				return err
			}
			return s.inForeground(ctx, c, store)
		}
	},
}

// prepareToServe does what init does, in the project around the working directory.
func prepareToServe(ctx context.Context, c *console, budget int) (*canon.Store, error) {
	p, err := c.project()
	if err != nil {
		return nil, err
	}
	store, err := p.EnsureQueue(ctx)
	if err != nil {
		return nil, err
	}
	if p, err = c.projectAt(store.Root()); err != nil {
		return nil, err
	}
	if budget > 0 {
		_, err = p.Sync(ctx, agentsmd.Options{Budget: budget})
	} else if store.Dir() == filepath.Join(store.Root(), ".stet") {
		_, _, err = p.Init(ctx)
	}
	if err != nil {
		c.warnf("%v", err) // no reason to keep the person from judging
	}
	return store, nil
}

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
	post, err := notify.Lock(ctx, store)
	if err != nil {
		c.warnf("agents will not find this judge, and may start another: %v", err)
		return s.serve(ctx, c, store.Root(), nil, nil)
	}
	defer post.Unlock()
	address := post.Address()
	if address == "" {
		return s.serve(ctx, c, store.Root(), post, post.Unlock)
	}
	post.Unlock()
	if running, err := url.Parse(address); err == nil && s.flags.Changed("port") && running.Port() != strconv.Itoa(s.port) {
		return s.serve(ctx, c, store.Root(), nil, nil)
	}
	c.warnf("a judge is already serving this project")
	s.present(c, address)
	return nil
}

// inBackground serves until idle. Whoever started it holds the post's lock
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
	post, err := notify.Find(store)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.noOpen = true
	return s.serve(ctx, c, store.Root(), post, func() {
		go func() {
			post.AwaitIdle(ctx)
			stop()
		}()
	})
}

// serve runs a judge until ctx ends or a signal comes. With a post, the judge
// occupies it and then calls occupied.
func (s *serveOptions) serve(ctx context.Context, c *console, dir string, post *notify.JudgeDir, occupied func()) error {
	ln, err := s.listen(ctx)
	if err != nil {
		return withHint(err, "judge in the terminal instead: stet decide")
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var postErr error
	vacate := func() {}
	opts := judge.Options{Dir: dir, Ready: func(address string) {
		if post != nil {
			var leave func()
			if leave, postErr = post.Register(address); postErr != nil {
				stop()
				return
			}
			vacate = leave
			occupied()
		}
		s.present(c, address)
	}}
	if post != nil {
		opts.Viewers = func(n int) { post.SetViewed(n > 0) }
	}
	err = judge.Serve(ctx, ln, opts)
	vacate()
	return errors.Join(err, postErr)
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

// present prints the page's address, and opens it if that is wanted.
func (s *serveOptions) present(c *console, address string) {
	c.printf("%s\n", address)
	if s.noOpen || terminal.Disabled() {
		return
	}
	if err := notify.Open(address); err != nil {
		u, _ := url.Parse(address)
		c.warnf("no browser was opened: %v", err)
		c.hintf("open that address yourself; from another machine, first run: ssh -L %s:127.0.0.1:%[1]s HOST", u.Port())
	}
}
