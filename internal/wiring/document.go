package wiring

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/plain"
)

const byteOrderMark = "\ufeff"

// A document is a JSON settings file. This file reads it; splice.go edits it.
type document struct {
	*file
	format
	bom  string
	text string // what root's offsets refer to
	root hujson.Value
}

type format = client.Format

// A jsonPath locates a value: object keys and array indexes, from the root.
type jsonPath []any

func (at jsonPath) with(steps ...any) jsonPath { return slices.Concat(at, steps) }

func (at jsonPath) String() string {
	steps := make([]string, len(at))
	for i, step := range at {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// openJSON reads a document. A missing or blank file reads as an empty object.
func (p *Plan) openJSON(path string) (*document, error) { return p.openAs(path, format{}) }

func (p *Plan) openAs(path string, as format) (*document, error) {
	f, err := p.open(path)
	if err != nil {
		return nil, err
	}
	d := &document{file: f, format: as}
	return d, d.load()
}

// readDocument reads a document outside the project, which is never written.
func readDocument(path string, as format) (*document, error) {
	f, err := readFile(path, path)
	if err != nil {
		return nil, err
	}
	d := &document{file: f, format: as}
	return d, d.load()
}

func (d *document) load() error {
	text, marked := strings.CutPrefix(d.new.text, byteOrderMark)
	if marked {
		d.bom = byteOrderMark
	}
	if err := d.checkUTF8(); err != nil {
		return err
	}
	if strings.Trim(text, " \t\r\n") == "" {
		text = "{}" + plain.LineEnd(text)
	}
	d.text = text
	text = d.toStandardJSON(text)

	// hujson would take any comment or trailing comma, but a client that does
	// not expect one ignores the whole file, and our hooks with it.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		at := max(int(syntax.Offset)-1, 0)
		return d.problemAt(at, "not valid JSON: %s", plain.JSONSyntax(text, syntax))
	}
	var err error
	if d.root, err = hujson.Parse([]byte(text)); err != nil {
		return d.problemAt(0, "not valid JSON: %v", err)
	}
	return d.expect('{', nil)
}

// checkUTF8 refuses the one other encoding that editors offer, which no client reads.
func (f *file) checkUTF8() error {
	if strings.Contains(f.new.text, "\x00") {
		return problemf("save it as UTF-8, then run the command again", "%s is not UTF-8 text; it may be UTF-16", f.name)
	}
	return nil
}

func (d *document) problemAt(offset int, format string, args ...any) *Problem {
	line := 1 + max(strings.Count(d.text[:offset], "\n"), strings.Count(d.text[:offset], "\r"))
	return d.problemOn(line, fmt.Sprintf(format, args...))
}

func (f *file) problemOn(line int, what string) *Problem {
	return &Problem{Message: fmt.Sprintf("%s:%d: %s", f.name, line, what), Fix: "correct that line, then run the command again", file: f}
}

// expect checks that each path, if it has a value, has an object or an array.
func (d *document) expect(kind hujson.Kind, places ...jsonPath) error {
	for _, at := range places {
		v := d.find(at)
		if v == nil || v.Value.Kind() == kind {
			continue
		}
		what, want := "the file", "an object, {…}"
		if len(at) > 0 {
			what = fmt.Sprintf("%q", at.String())
		}
		if kind == '[' {
			want = "a list, […]"
		}
		return d.problemAt(v.StartOffset, "%s must be %s", what, want)
	}
	return nil
}

// An item is one member of an object or one element of an array.
type item struct {
	step  any // its key or index
	start int // of its key, if it has one
	value *hujson.Value
}

func items(v *hujson.Value) []item {
	if v == nil {
		return nil
	}
	var list []item
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			name, _ := m.Name.Value.(hujson.Literal)
			list = append(list, item{name.String(), m.Name.StartOffset, &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			list = append(list, item{i, c.Elements[i].StartOffset, &c.Elements[i]})
		}
	}
	return list
}

// index finds step in list. Of two equal keys the last counts, as in JavaScript.
func index(list []item, step any) int {
	for i, it := range slices.Backward(list) {
		if it.step == step {
			return i
		}
	}
	return -1
}

// find returns the value at a path, or nil.
func (d *document) find(at jsonPath) *hujson.Value {
	v := &d.root
	for _, step := range at {
		list := items(v)
		i := index(list, step)
		if i < 0 {
			return nil
		}
		v = list[i].value
	}
	return v
}

func (d *document) source(v *hujson.Value) string { return d.text[v.StartOffset:v.EndOffset] }

// get decodes the value at a path. What is missing or of another type is zero.
func get[T any](d *document, at jsonPath) T {
	var value T
	if v := d.find(at); v != nil {
		_ = json.Unmarshal([]byte(d.toStandardJSON(d.source(v))), &value)
	}
	return value
}

// object is the value at a path, as the hook reads it.
func (d *document) object(at jsonPath) jsonpick.Object {
	object, _ := jsonpick.Parse([]byte(d.toStandardJSON(d.source(d.find(at)))))
	return object
}

// settingsOf returns documents as the hook reads them.
func settingsOf(documents ...*document) (all []client.Settings) {
	for _, d := range documents {
		all = append(all, client.ParseJSON(d.name, []byte(d.text)))
	}
	return all
}

// lists reports whether the array at a path holds any of values.
func (d *document) lists(at jsonPath, values ...string) bool {
	return slices.ContainsFunc(get[[]string](d, at), func(s string) bool { return slices.Contains(values, s) })
}
