// Package mcpserver offers stet to agents over the Model Context Protocol.
//
// Start with [Main]. Each tool has a file, and leaves its work to the code that
// the command line uses. No tool makes a rule or gives a verdict, though the
// person may in a form. Starting the server writes nothing.
//
// docs/reference/mcp.md is generated from what the server lists:
//
//	go test ./mcpserver -run Reference -update
package mcpserver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/internal/buildinfo"
	"stet/internal/watch"
)

const usage = `Usage: stet-mcp [--user] [--version]

Serve stet's tools and resources to an MCP client, over standard input and
output. The client starts it, in the project or in any directory below.
With --user, as your own settings start it everywhere, it offers nothing where
there is no project and no personal rule holds.

    $ stet claude
`

const (
	workers    = 100 // the most that mcp-go allows
	maxWaiting = 64  // so that waiting calls leave workers for the others
	queueSize  = 1000
	exitGrace  = 5 * time.Second
)

// A service is the state of one server process.
type service struct {
	mcp     *server.MCPServer
	out     *outbox
	watcher watch.Watcher
	waiting chan struct{} // holds a token for each waiting call

	hooked atomic.Bool // the client's hooks deliver rules

	listsMu   sync.Mutex // held by updateLists
	noProject bool       // no tool is listed until there is a project
}

// Main runs the stet-mcp command until its client goes, and returns its exit
// status. A process can run only one at a time.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	logger := log.New(stderr, "stet-mcp: ", 0)
	var err error
	switch arg := strings.Join(args, " "); arg {
	case "", "--user":
		err = serve(stdin, stdout, logger, arg != "" || startedByPlugin())
	case "--version", "--user --version", "-v", "version":
		_, err = fmt.Fprintln(stdout, buildinfo.Version())
	case "--help", "-h", "help":
		_, err = io.WriteString(stdout, usage)
	default:
		logger.Printf("unknown argument %q", arg)
		logger.Print("hint: see the usage with: stet-mcp --help")
		return 2
	}
	if err != nil {
		logger.Print(err)
		return 1
	}
	return 0
}

// newService makes a server. everywhere means that the person's own settings or a
// plugin started it, as they do in every directory: it then lists nothing until there is a project.
func newService(stdout io.Writer, everywhere bool) *service {
	s := &service{out: &outbox{w: stdout}, waiting: make(chan struct{}, maxWaiting)}
	hooks := s.subscriptionHooks()
	hooks.AddBeforeAny(func(context.Context, any, mcp.MCPMethod, any) { s.updateLists() })
	hooks.AddAfterDiscover(preferEarlierProtocol)
	s.noProject = everywhere && !inProject()
	text := instructions
	if s.noProject {
		text = ""
	}
	s.mcp = server.NewMCPServer("stet", buildinfo.Version(),
		server.WithInstructions(text),
		server.WithToolCapabilities(true),
		server.WithResourceCapabilities(true, true),
		server.WithToolFilter(s.adaptToHooks(hooks)),
		server.WithHooks(hooks))
	if !s.noProject {
		s.addProjectTools()
	}
	s.updateLists()
	return s
}

func serve(stdin io.Reader, stdout io.Writer, logger *log.Logger, everywhere bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A killed client's input stays open while any process that inherited it lives.
	go func() {
		awaitParentExit(ctx)
		stop()
	}()

	s := newService(stdout, everywhere)
	defer s.watcher.Close()
	go s.pollLists(ctx)
	stdio := server.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(logger)
	server.WithWorkerPoolSize(workers)(stdio)
	server.WithQueueSize(queueSize)(stdio)

	done := make(chan error, 1)
	go func() {
		done <- stdio.Listen(ctx, &inbox{lines: bufio.NewReaderSize(stdin, 64<<10), out: s.out}, s.out)
	}()
	select {
	case err := <-done:
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(exitGrace): // nobody is reading the last replies
	}
	return nil
}
