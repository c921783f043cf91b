package index

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync/atomic"
)

// The file is a hash table. Its numbers are 32 bits, little-endian.
//
//	head     seal, the source's checksum, the size of the records, the number of slots, salt, identity
//	records  each with a checksum
//	slots    where each bucket starts, and where the last one ends
//	buckets  postings (key's hash, record's offset and size, hint), then a checksum
//
// A checksum also covers its block's place and the salt, which is the source's
// checksum from before the index was ever extended.
const (
	word            = 4
	headWords       = 5
	postingsPerSlot = 8
	small           = 16 << 10 // up to here, one read of it all is quicker than a read for each key
)

var order = binary.LittleEndian

func hashOf(key string) uint32 {
	h := uint32(2166136261)
	for i := range len(key) {
		h = (h ^ uint32(key[i])) * 16777619
	}
	return h
}

func checksum(sum uint32, place int, block []byte) uint32 {
	return crc32.Update(sum+uint32(place), crc32.IEEETable, block)
}

type span struct{ offset, size int }

type posting struct {
	key    uint32
	record span
	hint   string
}

// A Builder collects the records of an index.
type Builder struct {
	sum, salt uint32
	buckets   [][]byte // of the index that is being extended
	kept      []byte   // the records of that index
	records   []byte
	last      span
	postings  []posting
}

// Add stores the value that record points to; see [encode] for the types.
func (b *Builder) Add(record any) {
	start := len(b.records)
	b.records = encode(b.records, valueOf(record))
	b.records = order.AppendUint32(b.records, checksum(b.salt, len(b.kept)+start, b.records[start:]))
	b.last = span{len(b.kept) + start, len(b.records) - start}
}

// AddKey lists the last record under a key. A lookup sees the hint before it reads the record.
func (b *Builder) AddKey(key, hint string) {
	b.postings = append(b.postings, posting{hashOf(key), b.last, hint})
}

func (b *Builder) writeTo(w io.Writer, id string) error {
	buckets := b.buckets
	if buckets == nil {
		buckets = make([][]byte, len(b.postings)/postingsPerSlot+1)
	}
	for _, p := range b.postings {
		slot := &buckets[p.key%uint32(len(buckets))]
		for _, n := range [...]uint32{p.key, uint32(p.record.offset), uint32(p.record.size), uint32(len(p.hint))} {
			*slot = order.AppendUint32(*slot, n)
		}
		*slot = append(*slot, p.hint...)
	}
	size := 0
	for _, bucket := range buckets {
		size += len(bucket) + word
	}
	slots, table := []byte{}, make([]byte, 0, size)
	for i, bucket := range buckets {
		slots = order.AppendUint32(slots, uint32(len(table)))
		table = order.AppendUint32(append(table, bucket...), checksum(b.salt, ^i, bucket))
	}
	slots = order.AppendUint32(slots, uint32(len(table)))

	var head []byte
	for _, n := range [headWords]uint32{0, b.sum, uint32(len(b.kept) + len(b.records)), uint32(len(buckets)), b.salt} {
		head = order.AppendUint32(head, n)
	}
	head = append(head, id...)
	head = order.AppendUint32(head, crc32.ChecksumIEEE(head[word:]))
	for _, part := range [][]byte{head, b.kept, b.records, slots, table} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// An Index is open for one lookup: [Index.Want] some keys, then [Read].
type Index struct {
	file            *os.File
	size            int64
	sum, salt, seal uint32

	records, slots, table int // where each starts
	buckets               uint32

	source string                 // the identity of the file that it was made from
	last   *atomic.Pointer[Index] // see Cache

	wanted []span
	buffer []byte
	err    error
}

// Close ends the lookup.
func (x *Index) Close() {
	_ = x.file.Close()
	if x.last != nil && x.err == nil {
		x.wanted = nil
		x.last.Store(x)
	}
}

// read returns bytes that are good until the next read, or nil.
func (x *Index) read(offset, size int) []byte {
	if x.err != nil || size < word || offset < 0 || int64(offset)+int64(size) > x.size {
		x.err = errDamaged
		return nil
	}
	if x.size <= small {
		if x.buffer == nil {
			x.buffer = make([]byte, x.size)
			_, x.err = x.file.ReadAt(x.buffer, 0)
		}
		return x.buffer[offset:][:size]
	}
	x.buffer = slices.Grow(x.buffer[:0], size)[:size]
	_, x.err = x.file.ReadAt(x.buffer, int64(offset))
	if x.err != nil {
		return nil
	}
	return x.buffer
}

// checked returns a block without its checksum.
func (x *Index) checked(place int, block []byte) []byte {
	end := len(block) - word
	if end < 0 || order.Uint32(block[end:]) != checksum(x.salt, place, block[:end]) {
		x.err = errDamaged
		return nil
	}
	return block[:end]
}

func (x *Index) readHead(id string) (sealed bool, err error) {
	end := headWords*word + len(id)
	head := x.read(0, end+word)
	if head == nil || string(head[headWords*word:end]) != id || order.Uint32(head[end:]) != crc32.ChecksumIEEE(head[word:end]) {
		return false, errStale
	}
	x.seal = order.Uint32(head[end:]) | 1
	x.sum = order.Uint32(head[word:])
	x.buckets = max(1, order.Uint32(head[3*word:]))
	x.salt = order.Uint32(head[4*word:])
	x.records = end + word
	x.slots = x.records + int(order.Uint32(head[2*word:]))
	x.table = x.slots + (int(x.buckets)+1)*word
	return order.Uint32(head) == x.seal, nil
}

// Want asks for the records under a key. If accept is not nil, it filters them by their
// hints. Keys are compared by hash, so the result may rarely include a record of another key.
func (x *Index) Want(key string, accept func(hint []byte) bool) {
	hash := hashOf(key)
	slot := int(hash % x.buckets)
	bounds := x.read(x.slots+slot*word, 2*word)
	if bounds == nil {
		return
	}
	start, end := int(order.Uint32(bounds)), int(order.Uint32(bounds[word:]))
	for rest := x.checked(^slot, x.read(x.table+start, end-start)); len(rest) > 0; {
		const fixed = 4 * word
		if len(rest) < fixed || int64(order.Uint32(rest[3*word:])) > int64(len(rest)-fixed) {
			x.err = errDamaged
			return
		}
		next := fixed + int(order.Uint32(rest[3*word:]))
		if order.Uint32(rest) == hash && (accept == nil || accept(rest[fixed:next])) {
			x.wanted = append(x.wanted, span{int(order.Uint32(rest[word:])), int(order.Uint32(rest[2*word:]))})
		}
		rest = rest[next:]
	}
}

// Read returns the records wanted since the last Read, each once, in the order in which they were added.
func Read[T any](x *Index) ([]T, error) {
	const gap, most = 512, 32 << 10 // records that lie close are read together
	slices.SortFunc(x.wanted, func(a, b span) int { return a.offset - b.offset })
	wanted := slices.Compact(x.wanted)
	x.wanted = nil
	records := make([]T, len(wanted))
	for i := 0; i < len(wanted) && x.err == nil; {
		start, end, next := wanted[i].offset, wanted[i].offset+wanted[i].size, i+1
		for ; next < len(wanted) && wanted[next].offset-end < gap && end-start < most; next++ {
			end = max(end, wanted[next].offset+wanted[next].size)
		}
		for run := x.read(x.records+start, end-start); i < next && x.err == nil; i++ {
			d := decoder{rest: string(x.checked(wanted[i].offset, run[wanted[i].offset-start:][:wanted[i].size]))}
			d.decode(valueOf(&records[i]))
			if d.short || d.rest != "" {
				x.err = errDamaged
			}
		}
	}
	return records, x.err
}
