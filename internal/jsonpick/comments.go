package jsonpick

import "bytes"

// WithoutComments returns data with spaces in place of its // and /* */
// comments, so that offsets and line numbers hold.
func WithoutComments(data []byte) []byte {
	out := bytes.Clone(data)
	for i := 0; i < len(out); i++ {
		closing := "\n"
		switch rest := out[i:]; {
		case rest[0] == '"':
			for i++; i < len(out) && out[i] != '"'; i++ {
				if out[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(rest, []byte("/*")):
			closing = "*/"
			fallthrough
		case bytes.HasPrefix(rest, []byte("//")):
			if end := bytes.Index(rest[2:], []byte(closing)); end >= 0 {
				rest = rest[:2+end+len(closing)]
			}
			for k, c := range rest {
				if c != '\n' && c != '\r' {
					rest[k] = ' '
				}
			}
			i += len(rest) - 1
		}
	}
	return out
}

// WithoutTrailingCommas returns data, which has no comments, with a space in
// place of each comma that follows the last item of an object or an array.
func WithoutTrailingCommas(data []byte) []byte {
	out := bytes.Clone(data)
	for i := 0; i < len(out); i++ {
		switch out[i] {
		case '"':
			i = stringEnd(out, i)
			if i < 0 {
				return out
			}
		case ',':
			if next := trim(out[i+1:]); len(next) > 0 && (next[0] == '}' || next[0] == ']') {
				out[i] = ' '
			}
		}
	}
	return out
}
