package mcpserver

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"stet/internal/plain"
)

// maxMessageBytes has room for an item's megabyte of text, however it is escaped.
const maxMessageBytes = 8 << 20

// An inbox is the server's input. It answers a message that is too long itself,
// without keeping it, since mcp-go would hold a line of any length.
type inbox struct {
	lines *bufio.Reader
	out   *outbox
	rest  []byte // of the message being handed on
	err   error  // that follows it
}

func (in *inbox) Read(p []byte) (int, error) {
	for len(in.rest) == 0 {
		if in.err != nil {
			return 0, in.err
		}
		in.rest, in.err = in.next()
	}
	n := copy(p, in.rest)
	in.rest = in.rest[n:]
	return n, nil
}

// next returns a message, or nothing for one that it has refused.
func (in *inbox) next() (message []byte, err error) {
	const edge = 256
	var tail []byte
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = in.lines.ReadSlice('\n')
		if len(message) <= maxMessageBytes {
			message = append(message, piece...)
		}
		tail = append(tail[max(0, len(tail)-edge):], piece[max(0, len(piece)-edge):]...)
	}
	if len(message) <= maxMessageBytes && !plain.CrowdedJSON(message) {
		in.out.exchange.received(message)
		return message, err
	}
	_, writeErr := fmt.Fprintf(in.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32600,"message":%q}}`+"\n", requestID(message[:edge], tail),
		"the message is over 8 MB or 100,000 values, and a question may have 8 variants and 1 MB of text: send only the part that differs")
	if writeErr != nil {
		return nil, writeErr
	}
	return nil, err
}

// requestID finds a request's id, which comes before its params or after them.
func requestID(head, tail []byte) []byte {
	const id = `"id"\s*:\s*(-?\d+|"[^"\\]*")`
	head, _, _ = bytes.Cut(head, []byte(`"params"`))
	if m := regexp.MustCompile(id + `\s*,`).FindSubmatch(head); m != nil {
		return m[1]
	}
	if m := regexp.MustCompile(id + `[^{}]*}\s*$`).FindSubmatch(tail); m != nil {
		return m[1]
	}
	return []byte("null")
}
