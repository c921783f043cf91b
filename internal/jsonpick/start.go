package jsonpick

import "slices"

// ParseStart is [Parse] for an object that was cut short. It keeps, at any
// depth, the members that are whole.
func ParseStart(data []byte) Object {
	var closers []byte // of the brackets that are open
	whole := 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			if i = stringEnd(data, i); i < 0 {
				i = len(data)
			}
		case ',':
			whole = i
		case '{', '[':
			closers, whole = append(closers, c+('}'-'{')), i+1
		case '}', ']':
			closers, whole = closers[:max(0, len(closers)-1)], i+1
		}
	}
	slices.Reverse(closers)
	o, _ := Parse(slices.Concat(data[:whole], closers))
	return o
}
