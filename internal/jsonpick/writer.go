package jsonpick

import "unicode/utf8"

// A Writer builds a JSON object, leaving out members that are empty.
type Writer struct{ buf []byte }

// String adds a string member.
func (w *Writer) String(key, value string) {
	if value != "" {
		w.key(key)
		w.quote(value)
	}
}

// Object adds an object member.
func (w *Writer) Object(key string, value Writer) {
	if len(value.buf) > 0 {
		w.key(key)
		w.buf = append(append(w.buf, value.buf...), '}')
	}
}

// Line returns the object and a line end, or nothing if it has no members.
func (w *Writer) Line() []byte {
	if len(w.buf) == 0 {
		return nil
	}
	return append(w.buf, "}\n"...)
}

func (w *Writer) key(key string) {
	if len(w.buf) == 0 {
		w.buf = append(w.buf, '{')
	} else {
		w.buf = append(w.buf, ',')
	}
	w.quote(key)
	w.buf = append(w.buf, ':')
}

func (w *Writer) quote(s string) {
	const hex = "0123456789abcdef"
	w.buf = append(w.buf, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			w.buf = append(w.buf, '\\', byte(r))
		case r == '\n':
			w.buf = append(w.buf, `\n`...)
		case r < ' ':
			w.buf = append(w.buf, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			w.buf = utf8.AppendRune(w.buf, r)
		}
	}
	w.buf = append(w.buf, '"')
}
