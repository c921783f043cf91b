package question

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

// Schema is the JSON Schema of what [Parse] reads. Its example can be asked as it stands.
//
//go:embed item.schema.json
var Schema string

const maxJSONBytes = 8 * maxTextBytes // room for escapes and UTF-16

// ErrNoInput reports that there was no item to read.
var ErrNoInput = errors.New("no question was given")

// Parse reads one item as JSON, in UTF-8 or UTF-16.
func Parse(r io.Reader) (Request, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxJSONBytes+1))
	if err != nil {
		return Request{}, fmt.Errorf("cannot read the item: %w", err)
	}
	if len(data) > maxJSONBytes {
		return Request{}, Refusal{"the item is over 8 MB of JSON, and the limit is 1 MB of text: show only the part that differs"}
	}
	text, _, err := plain.Decode(data)
	if err != nil {
		return Request{}, Refusal{"the item cannot be read: " + err.Error()}
	}
	if strings.TrimSpace(text) == "" {
		return Request{}, ErrNoInput
	}
	data = []byte(plain.Repair(text))
	if plain.CrowdedJSON(data) {
		return Request{}, Refusal{"the item has over 100,000 values, and the limit is 8 variants of 64 blocks: show only the part that differs"}
	}

	var item struct {
		ID       string            `json:"id"`
		Question string            `json:"question"`
		Notes    string            `json:"notes"`
		How      string            `json:"how"`
		Globs    []string          `json:"globs"`
		Tags     []string          `json:"tags"`
		Variants []canon.Variant   `json:"variants"`
		Map      map[string]string `json:"map"`
		Created  string            `json:"created"` // the queue sets its own
		Schema   string            `json:"$schema"`
	}
	item.Map = map[string]string{} // not nil: an item must say what its variants are
	if err := json.Unmarshal(data, &item); err != nil {
		return Request{}, Refusal{"the item's JSON, " + plain.Line(plain.JSONError(data, err).Error())}
	}
	if key, found := UnknownKey(data, &item); found {
		return Request{}, Refusal{fmt.Sprintf("the item's JSON, %sunknown key %s", lineOfKey(data, key), plain.Clip(key, 60))}
	}
	return Request{
		ID: item.ID, Question: item.Question, Notes: item.Notes, How: item.How,
		Globs: item.Globs, Tags: item.Tags, Variants: item.Variants, Map: item.Map,
	}, nil
}

// UnknownKey returns, quoted, the first key at any depth of data that has no
// field in v. Ignoring a typo, such as "glob" for "globs", would leave paths unclaimed.
func UnknownKey(data []byte, v any) (key string, found bool) {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	if err := dec.Decode(v); err != nil {
		return strings.CutPrefix(err.Error(), "json: unknown field ")
	}
	return "", false
}

func lineOfKey(data []byte, quoted string) string {
	pattern, err := regexp.Compile(regexp.QuoteMeta(quoted) + `\s*:`)
	if err != nil {
		return ""
	}
	at := pattern.FindIndex(data)
	if at == nil { // it is written with other escapes
		return ""
	}
	return fmt.Sprintf("line %d: ", 1+bytes.Count(data[:at[0]], []byte("\n")))
}
