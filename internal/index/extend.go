package index

import (
	"hash/crc32"
	"slices"
)

// IsOf reports whether the index was made of text.
func (x *Index) IsOf(text []byte) bool { return x.sum == crc32.ChecksumIEEE(text) }

// Extend is [Cache.Save] for a source that has grown to text. The records of x
// are copied without being decoded, and those that fill adds come after them.
func (c Cache) Extend(x *Index, text []byte, fill func(*Builder)) error {
	all := x.read(0, int(x.size))
	if x.err != nil || x.table > len(all) {
		return errDamaged
	}
	b := &Builder{sum: crc32.ChecksumIEEE(text), salt: x.salt, kept: all[x.records:x.slots], buckets: make([][]byte, x.buckets)}
	for i := range b.buckets {
		bounds := all[x.slots+i*word:]
		start, end := x.table+int(order.Uint32(bounds)), x.table+int(order.Uint32(bounds[word:]))
		if start < x.table || start > end || end > len(all) {
			return errDamaged
		}
		b.buckets[i] = slices.Clip(x.checked(^i, all[start:end]))
		if x.err != nil {
			return x.err
		}
	}
	x.Close() // Windows cannot replace a file that is open
	return c.save(b, fill)
}
