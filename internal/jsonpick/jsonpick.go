// Package jsonpick reads a few members of a JSON object and writes a small one.
//
// Start with [Parse]. It exists for the hook, where encoding/json's reflection
// would take a large share of the running time, and where a payload may carry
// megabytes of file contents that only have to be skipped.
package jsonpick

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// errSyntax reports input that is not a whole JSON object.
var errSyntax = errors.New("it is not a JSON object")

// An Object is a JSON object whose members are still undecoded.
type Object struct{ members []member }

type member struct {
	key string
	raw []byte
}

// Parse splits an object into its members. It checks the object's own
// structure; within a member, only that strings and brackets close.
func Parse(data []byte) (Object, error) {
	rest, ok := cut(bytes.TrimLeft(data, "\ufeff"), '{') // Cursor on Windows sends the byte order mark twice
	o := Object{make([]member, 0, 16)}
	for ok {
		if after, closed := cut(rest, '}'); closed {
			if len(trim(after)) > 0 {
				break
			}
			return o, nil
		}
		if len(o.members) > 0 {
			rest, ok = cut(rest, ',')
			if !ok {
				break
			}
		}
		var key, raw []byte
		key, rest = value(rest)
		if len(key) == 0 || key[0] != '"' {
			break
		}
		rest, ok = cut(rest, ':')
		raw, rest = value(rest)
		if len(raw) == 0 {
			break
		}
		o.members = append(o.members, member{unquote(key), raw})
	}
	return Object{}, errSyntax
}

// Raw returns a member's JSON text, or nil.
func (o Object) Raw(key string) []byte {
	for i := len(o.members) - 1; i >= 0; i-- {
		if o.members[i].key == key {
			return o.members[i].raw
		}
	}
	return nil
}

// String returns a member if it is a string, and otherwise "".
func (o Object) String(key string) string {
	if raw := o.Raw(key); len(raw) > 0 && raw[0] == '"' {
		return unquote(raw)
	}
	return ""
}

// Object returns a member if it is an object, and otherwise an empty one.
func (o Object) Object(key string) Object {
	inner, _ := Parse(o.Raw(key))
	return inner
}

// Keys returns the members' names, in order.
func (o Object) Keys() []string {
	keys := make([]string, len(o.members))
	for i, m := range o.members {
		keys[i] = m.key
	}
	return keys
}

// Bool reports whether a member is true.
func (o Object) Bool(key string) bool { return string(o.Raw(key)) == "true" }

// Items returns the JSON text of each element of a member that is an array.
func (o Object) Items(key string) (list [][]byte) {
	for rest, ok := cut(o.Raw(key), '['); ok; rest, ok = cut(rest, ',') {
		var raw []byte
		raw, rest = value(rest)
		if len(raw) > 0 {
			list = append(list, raw)
		}
	}
	return list
}

// Objects returns the objects in a member that is an array.
func (o Object) Objects(key string) (list []Object) {
	for _, raw := range o.Items(key) {
		if inner, err := Parse(raw); err == nil {
			list = append(list, inner)
		}
	}
	return list
}

// Strings returns the string values in JSON text, at any depth.
func Strings(raw []byte) (list []string) {
	for i := 0; i < len(raw); i++ {
		if raw[i] != '"' {
			continue
		}
		end := stringEnd(raw, i)
		if end < 0 {
			break
		}
		if _, isKey := cut(raw[end+1:], ':'); !isKey {
			list = append(list, unquote(raw[i:end+1]))
		}
		i = end
	}
	return list
}

func trim(b []byte) []byte {
	for len(b) > 0 && (b[0] == ' ' || b[0] == '\n' || b[0] == '\r' || b[0] == '\t') {
		b = b[1:]
	}
	return b
}

// cut skips white space, and then c if that comes next.
func cut(b []byte, c byte) ([]byte, bool) {
	b = trim(b)
	if len(b) > 0 && b[0] == c {
		return b[1:], true
	}
	return b, false
}

// value cuts one value off b. It returns nil if there is none or it does not end.
func value(b []byte) (raw, rest []byte) {
	b = trim(b)
	depth := 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '"':
			i = stringEnd(b, i)
			if i < 0 {
				return nil, nil
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth < 0 {
				return b[:i], b[i:]
			}
		case ',', ' ', '\n', '\r', '\t':
			if depth == 0 {
				return b[:i], b[i:]
			}
		default:
			continue
		}
		if depth == 0 {
			return b[:i+1], b[i+1:]
		}
	}
	return nil, nil
}

// stringEnd returns the index of the quote that closes the one at open, or -1.
func stringEnd(b []byte, open int) int {
	for i := open; ; {
		next := bytes.IndexByte(b[i+1:], '"')
		if next < 0 {
			return -1
		}
		i += next + 1
		slashes := 0
		for b[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i
		}
	}
}

func unquote(quoted []byte) string {
	b := quoted[1 : len(quoted)-1]
	var s strings.Builder
	s.Grow(len(b))
	for {
		before, after, found := bytes.Cut(b, []byte(`\`))
		s.Write(before)
		if !found || len(after) == 0 {
			return s.String()
		}
		b = after[1:]
		if i := strings.IndexByte("bfnrt", after[0]); i >= 0 {
			s.WriteByte("\b\f\n\r\t"[i])
		} else if r, ok := hex4(after); !ok {
			s.WriteByte(after[0])
		} else {
			b = after[5:]
			if utf16.IsSurrogate(r) && len(b) > 0 && b[0] == '\\' {
				low, _ := hex4(b[1:])
				if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
					r, b = pair, b[6:]
				}
			}
			s.WriteRune(r)
		}
	}
}

// hex4 reads "u00e9".
func hex4(b []byte) (rune, bool) {
	if len(b) < 5 || b[0] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(b[1:5]), 16, 16)
	return rune(n), err == nil
}
