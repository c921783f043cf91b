package secret

import (
	"fmt"
	"iter"
)

// Refuse fails if any of texts, which are about to be committed, holds a
// credential. The error names what was not kept, and never quotes the text.
func Refuse(what string, texts ...string) error { return RefuseNew(what, texts, nil) }

// RefuseNew is [Refuse] for texts that replace older ones. A credential that
// the older ones already hold passes, so that such data can still be edited.
func RefuseNew(what string, texts, older []string) error {
	var known map[string]bool
	for value, kind := range credentials(texts) {
		if known == nil { // most texts hold none, and the older ones are then not read
			known = map[string]bool{}
			for old := range credentials(older) {
				known[old] = true
			}
		}
		if !known[value] {
			return fmt.Errorf("the %s was not kept: it holds what looks like %s, which would be committed; "+
				"say where the credential is kept instead, and rotate it if it is real", what, kind)
		}
	}
	return nil
}

// credentials yields each credential in texts, with its kind.
func credentials(texts []string) iter.Seq2[string, string] {
	return func(yield func(value, kind string) bool) {
		for _, text := range texts {
			for m := next(text, 0, false); m.kind != ""; m = next(text, m.end, false) {
				if !yield(text[m.start:m.end], m.kind) {
					return
				}
			}
		}
	}
}
