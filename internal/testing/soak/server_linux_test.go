package soak

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// A server is one agent's stet-mcp, which can have several calls in flight.
type server struct {
	in      io.Writer
	lastID  atomic.Int64
	replies sync.Map // by id, a chan reply
	gone    chan struct{}
}

type reply struct {
	ID     int64
	Error  json.RawMessage
	Result struct {
		IsError                    bool
		Content, StructuredContent json.RawMessage
	}
}

func startServer(s *soak, dir string) *server {
	cmd := s.command(dir, "stet-mcp")
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	s.must(errors.Join(errIn, errOut, cmd.Start()))
	s.figures.running(cmd)
	s.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })

	m := &server{in: in, gone: make(chan struct{})}
	go func() {
		defer close(m.gone)
		for decoder := json.NewDecoder(out); ; {
			var r reply
			if decoder.Decode(&r) != nil {
				return
			}
			if waiter, ok := m.replies.LoadAndDelete(r.ID); ok {
				waiter.(chan reply) <- r
			}
		}
	}()
	_, err := m.request("initialize", json.RawMessage(`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"soak","version":"0"}}`))
	s.must(err)
	return m
}

// call returns a tool's structured content.
func (m *server) call(tool string, arguments map[string]any) (string, error) {
	return m.request("tools/call", map[string]any{"name": tool, "arguments": arguments})
}

func (m *server) request(method string, params any) (string, error) {
	id, waiter := m.lastID.Add(1), make(chan reply, 1)
	m.replies.Store(id, waiter)
	if err := json.NewEncoder(m.in).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params}); err != nil {
		return "", err
	}
	select {
	case r := <-waiter:
		if r.Error != nil || r.Result.IsError {
			return "", fmt.Errorf("%s%s", r.Error, r.Result.Content)
		}
		return string(r.Result.StructuredContent), nil
	case <-m.gone:
		return "", errors.New("the server ended")
	}
}
