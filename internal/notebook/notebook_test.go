package notebook

import (
	"slices"
	"strings"
	"testing"
)

const sample = `{"cells": [
 {"id": "a", "source": [
   "print(\"x\")\n",
   "y \u003c 2"
  ], "outputs": ["out"]},
 {"source": "one\ntwo\n"}
], "nbformat": 4}
`

func TestReadableShowsCodeAsTypedAndKnowsItsLines(t *testing.T) {
	n, _ := Parse(sample)
	text, lines := n.Readable()
	got := strings.Split(text, "\n")
	for line, want := range map[string]int{`print("x")`: 3, "y < 2": 4, `, "outputs": ["out"]},`: 5, "one": 6, "two": 6, `], "nbformat": 4}`: 7} {
		if i := slices.Index(got, line); i < 0 || lines[i] != want {
			t.Errorf("%q is not from line %d in %q, %v", line, want, got, lines)
		}
	}
}

func TestOnlyANotebookParses(t *testing.T) {
	for _, data := range []string{"", `{"cells": []}`, `{"a": "nbformat", "cells": []}`, `{"nbformat": 4}`, sample[:len(sample)-2]} {
		if _, ok := Parse(data); ok {
			t.Errorf("%q parsed", data)
		}
	}
}

// An edit changes one cell and leaves a notebook, and each readable line has a number.
func FuzzEdits(f *testing.F) {
	f.Add(sample, "new \"text\"\n")
	f.Add(`{"nbformat":4,"cells":[{}]}`, "x")
	f.Add(`{"nbformat":4,"cells":[]}`, "x")
	f.Fuzz(func(t *testing.T, data, source string) {
		n, ok := Parse(data)
		if source = strings.ToValidUTF8(source, ""); !ok {
			return
		}
		if text, lines := n.Readable(); len(lines) != len(slices.Collect(strings.Lines(text))) {
			t.Errorf("%q has the lines %v", text, lines)
		}
		sources := func(data string) (list []string) {
			n, ok := Parse(data)
			if !ok {
				t.Fatalf("not a notebook: %s", data)
			}
			for i := range n.cells {
				list = append(list, n.Source(i))
			}
			return list
		}
		want := func(edited string, from, to int, with ...string) {
			if !slices.Equal(sources(edited), slices.Replace(sources(data), from, to, with...)) {
				t.Errorf("%s became %s", data, edited)
			}
		}
		want(n.Insert(-1, source), 0, 0, source)
		for i := range n.cells {
			want(n.Insert(i, source), i+1, i+1, source)
			want(n.Replace(i, source), i, i+1, source)
			want(n.Delete(i), i, i+1)
		}
	})
}
