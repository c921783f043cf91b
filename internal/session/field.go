package session

import "strconv"

// A lifetime says whether a field belongs to a context, an agent or the whole
// session, and so when it is emptied.
type lifetime int

const (
	inContext lifetime = iota
	inAgent
	inSession
)

// A field is one field of [State], seen as text by key. A zero value is "".
type field struct {
	name     string
	lifetime lifetime
	storage
}

type storage interface {
	get(key string) string
	set(key, text string)
	keys() []string
}

type value interface{ bool | int | int64 | string }

type singleField[V value] struct{ p *V }

func single[V value](p *V) storage { return singleField[V]{p} }

func (f singleField[V]) get(string) string  { return format(f.p) }
func (f singleField[V]) set(_, text string) { parse(f.p, text) }
func (f singleField[V]) keys() []string     { return onlyKey }

var onlyKey = []string{""}

type tableField[V value] map[string]V

// table makes the map at p, and returns it as storage.
func table[V value](p *map[string]V) storage {
	*p = map[string]V{}
	return tableField[V](*p)
}

func (f tableField[V]) get(key string) string {
	v := f[key]
	return format(&v)
}

func (f tableField[V]) set(key, text string) {
	if text == "" {
		delete(f, key)
		return
	}
	var v V
	parse(&v, text)
	f[key] = v
}

func (f tableField[V]) keys() (keys []string) {
	for key := range f {
		keys = append(keys, key)
	}
	return keys
}

func format(p any) string {
	var n int64
	switch p := p.(type) {
	case *string:
		return *p
	case *bool:
		if *p {
			n = 1
		}
	case *int:
		n = int64(*p)
	case *int64:
		n = *p
	}
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

func parse(p any, text string) {
	switch p := p.(type) {
	case *string:
		*p = text
	case *bool:
		*p = text != ""
	case *int:
		*p, _ = strconv.Atoi(text)
	case *int64:
		*p, _ = strconv.ParseInt(text, 10, 64)
	}
}
