package scope

import (
	"bytes"
	"cmp"
	"iter"
	"strings"
)

// Keys returns the keys under which to index a scope, so that a [Query] finds it
// from each path that it covers. With each key comes a hint for [Query.Accepts].
//
// A glob's key is its fixed start, or else a whole name in it, or else an
// extension. A glob with none of them has the key that every path asks for.
func (s *Scope) Keys() iter.Seq2[string, string] {
	return func(yield func(key, hint string) bool) {
		if !s.narrowed {
			yield("", "")
		}
		for _, p := range s.include {
			name, extension, hint := "", "", ""
			for _, piece := range Pieces(p.text[len(p.base):]) {
				if piece == "/" {
					continue
				}
				hint += piece + "\x00"
				if dot := strings.LastIndexByte(piece, '.'); piece[0] == '/' && piece[len(piece)-1] == '/' && len(piece) > len(name) {
					name = piece
				} else if dot >= 0 && piece[len(piece)-1] == '/' {
					extension = piece[dot:]
				}
			}
			if !yield(cmp.Or(p.base, name, extension), hint) {
				return
			}
		}
	}
}

// A Query finds the scopes that may cover a path; see [Scope.Keys].
type Query struct {
	Keys []string
	path []byte // between slashes
}

// NewQuery returns the query for a path; fold ignores case.
func NewQuery(path string, fold bool) Query {
	path = Key(path, fold)
	q := Query{[]string{""}, []byte("/" + path + "/")}
	end := -1
	for name := range strings.SplitSeq(path, "/") {
		end += 1 + len(name)
		q.Keys = append(q.Keys, path[:end], "/"+name+"/")
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
			q.Keys = append(q.Keys, name[dot:]+"/")
		}
	}
	return q
}

// Accepts reports false for the hint of a glob that surely misses the path.
func (q Query) Accepts(hint []byte) bool {
	for len(hint) > 0 {
		var piece []byte
		piece, hint, _ = bytes.Cut(hint, []byte{0})
		if !bytes.Contains(q.path, piece) {
			return false
		}
	}
	return true
}
