package hookcore

import (
	"errors"
	"fmt"
	"io"

	"stet/internal/client"
	"stet/internal/jsonpick"
)

// readPayload reads all of stdin, and keeps what it has so far in reached.
func readPayload(stdin io.Reader, reached *progress) ([]byte, error) {
	const usual, limit = 1 << 20, maxPayload + 1<<20 // the slack is for the envelope around a full-sized tool input
	payload := make([]byte, 0, 4096)
	for len(payload) < limit {
		if len(payload) == cap(payload) {
			room := 4 * len(payload)
			if room > usual { // memory costs nothing until it is used, and copying does
				room = limit
			}
			payload = append(make([]byte, 0, room), payload...)
		}
		n, err := stdin.Read(payload[len(payload):cap(payload)])
		payload = payload[:len(payload)+n]
		reached.received.Store(new(payload))
		if errors.Is(err, io.EOF) {
			return payload, nil
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the event: %w", err)
		}
	}
	return nil, errors.New("the event is over 64 MB")
}

func readEvent(opts options, stdin io.Reader, reached *progress) (client.Event, error) {
	payload, err := readPayload(stdin, reached)
	if err != nil {
		return client.Event{}, err
	}
	var ev client.Event
	fields, err := jsonpick.Parse(payload)
	if err == nil {
		ev, err = opts.dialect.Decode(fields, opts.event)
	}
	if err != nil {
		return client.Event{}, fmt.Errorf("cannot read the event: %w", err)
	}
	if ev.Identity == "" && ev.Client != client.Claude.Name { // the others give each hook the same payload
		ev.Identity = string(payload)
	}
	return ev, nil
}
