package jsonpick

import "slices"

// ParseStart is [Parse] for an object that was cut short. It keeps, at any
// depth, the members that are whole.
func ParseStart(data []byte) Object {
	var closers []byte // of the brackets that are open
	whole := 0         // data[:whole] ends after a complete member
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i)
			if i < 0 {
				i = len(data)
			}
		case ',':
			whole = i
		case '{':
			closers = append(closers, '}')
			whole = i + 1
		case '[':
			closers = append(closers, ']')
			whole = i + 1
		case '}', ']':
			closers = closers[:max(0, len(closers)-1)]
			whole = i + 1
		}
	}
	slices.Reverse(closers)
	o, _ := Parse(slices.Concat(data[:whole], closers))
	return o
}
