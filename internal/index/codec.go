package index

import (
	"encoding/binary"
	"reflect"
)

// Records are stored field by field, without names, since only the build that
// wrote an index reads it. Gob and JSON would cost more to set up than a lookup takes.

func valueOf(pointer any) reflect.Value { return reflect.ValueOf(pointer).Elem() }

// encode takes strings, ints, bools, and slices and structs of those, with
// their unexported fields. It panics on any other type.
func encode(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.String:
		return append(binary.AppendUvarint(b, uint64(v.Len())), v.String()...)
	case reflect.Bool:
		if v.Bool() {
			return append(b, 1)
		}
		return append(b, 0)
	case reflect.Struct:
		for i := range v.NumField() {
			b = encode(b, v.Field(i))
		}
		return b
	case reflect.Slice:
		if v.IsNil() {
			return append(b, 0)
		}
		b = binary.AppendUvarint(b, uint64(v.Len())+1)
		for i := range v.Len() {
			b = encode(b, v.Index(i))
		}
		return b
	default:
		return binary.AppendUvarint(b, uint64(v.Int()))
	}
}

type decoder struct {
	rest  string
	short bool
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint([]byte(d.rest[:min(len(d.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		d.short = true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) decode(v reflect.Value) {
	if !v.CanSet() { // an unexported field
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
		return
	}
	switch n, kind := d.number(), v.Kind(); {
	case n == 0:
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(n))
	case kind == reflect.String && n <= uint64(len(d.rest)):
		v.SetString(d.rest[:n])
		d.rest = d.rest[n:]
	case kind == reflect.Slice && n-1 <= uint64(len(d.rest)):
		v.Set(reflect.MakeSlice(v.Type(), int(n-1), int(n-1)))
		for i := range v.Len() {
			d.decode(v.Index(i))
		}
	default:
		d.short = true
	}
}
