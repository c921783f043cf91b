package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"stet/internal/plain"
)

const (
	requestSize    = 64 // shapes
	requestTimeout = 2 * time.Minute
	maxReply       = 32 << 20
	maxDimensions  = 8192
)

var errNotLoopback = errors.New("not on loopback, and your words stay on this machine; use localhost, 127.0.0.1 or [::1]")

// endpoint asks an OpenAI-compatible server on loopback.
type endpoint struct {
	url    *url.URL
	model  string
	client *http.Client
}

// newEndpoint takes a server's address, its /v1 base or the full path.
func newEndpoint(address, model string) (Embedder, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("STET_EMBED_URL is not an http address such as http://localhost:11434/v1")
	}
	if err := loopback(u.Hostname()); err != nil {
		return nil, fmt.Errorf("STET_EMBED_URL: %w", err)
	}
	u.Path = strings.TrimRight(u.Path, "/")
	switch {
	case u.Path == "":
		u.Path = "/v1/embeddings"
	case !strings.HasSuffix(u.Path, "/embeddings"):
		u.Path += "/embeddings"
	}
	// The name "localhost" can resolve to anything: check what is dialled too.
	dialer := &net.Dialer{Timeout: 5 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		host, _, err := net.SplitHostPort(address)
		if err != nil {
			return err
		}
		return loopback(host)
	}}
	return &endpoint{url: u, model: model, client: &http.Client{
		Timeout:   requestTimeout,
		Transport: &http.Transport{Proxy: nil, DialContext: dialer.DialContext, IdleConnTimeout: 30 * time.Second},
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if len(via) > 3 {
				return errors.New("too many redirects")
			}
			return loopback(req.URL.Hostname())
		},
	}}, nil
}

func loopback(host string) error {
	if ip, err := netip.ParseAddr(host); err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost") {
		return nil
	}
	return fmt.Errorf("%q is %w", host, errNotLoopback)
}

// Stamp names the model, or the server where that chooses the model.
func (e *endpoint) Stamp() string {
	if e.model == "" {
		return "endpoint at " + e.url.Host + e.url.Path
	}
	return "endpoint model " + e.model
}

func (e *endpoint) Embed(ctx context.Context, shapes []string) ([]Vector, error) {
	var out []Vector
	for batch := range slices.Chunk(shapes, requestSize) {
		vectors, err := e.requestOrShorten(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("embedding at %s (STET_EMBED_URL): %w", e.url.Host, err)
		}
		out = append(out, vectors...)
	}
	return out, nil
}

// A refusal is an answer other than 200.
type refusal struct{ error }

// requestOrShorten copes with a server that refuses a whole batch because one text is too long for its
// model. It halves the batch until it has found that text, and then halves the text.
func (e *endpoint) requestOrShorten(ctx context.Context, shapes []string) ([]Vector, error) {
	const surelyFits = 64 // characters
	vectors, err := e.request(ctx, shapes)
	if _, refused := errors.AsType[refusal](err); !refused {
		return vectors, err
	}
	if len(shapes) > 1 {
		if vectors, err = e.requestOrShorten(ctx, shapes[:len(shapes)/2]); err != nil {
			return nil, err
		}
		rest, err := e.requestOrShorten(ctx, shapes[len(shapes)/2:])
		return append(vectors, rest...), err
	}
	if chars := []rune(shapes[0]); len(chars) > surelyFits {
		return e.requestOrShorten(ctx, []string{string(chars[:len(chars)/2])})
	}
	return nil, err
}

func (e *endpoint) request(ctx context.Context, shapes []string) ([]Vector, error) {
	body, err := json.Marshal(struct {
		Model string   `json:"model,omitempty"`
		Input []string `json:"input"`
	}{e.model, shapes})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := e.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case err != nil:
		return nil, err
	case resp.StatusCode != http.StatusOK:
		return nil, refusal{fmt.Errorf("status %d: %s", resp.StatusCode, plain.Line(cut(string(data), 200)))}
	case len(data) > maxReply:
		return nil, errors.New("the reply is too large")
	}
	return parseReply(data, len(shapes))
}

func parseReply(data []byte, want int) ([]Vector, error) {
	var reply struct {
		Data []struct {
			Index     *int
			Embedding []float32
		}
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		return nil, fmt.Errorf("the reply is not a list of embeddings: %w", err)
	}
	if len(reply.Data) != want {
		return nil, fmt.Errorf("the reply has %d embeddings for %d texts", len(reply.Data), want)
	}
	out := make([]Vector, want)
	for i, d := range reply.Data {
		if d.Index != nil {
			i = *d.Index
		}
		switch {
		case i < 0 || i >= want || out[i].Values != nil:
			return nil, fmt.Errorf("the reply has a wrong or repeated index, %d", i)
		case len(d.Embedding) != len(reply.Data[0].Embedding) || len(d.Embedding) > maxDimensions:
			return nil, fmt.Errorf("the reply has an embedding of the wrong size, %d", len(d.Embedding))
		case norm(d.Embedding) == 0:
			return nil, errors.New("the reply has an empty embedding")
		}
		out[i].Values = d.Embedding
	}
	return out, nil
}
