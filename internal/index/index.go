// Package index keeps what a parser made of a file, so that a reader can look
// up a few records without parsing it again.
//
// Start with [Cache]. An index is only ever a copy: one that is missing, stale
// or damaged is an error, and the caller then parses the file. Nothing takes a lock.
package index

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"stet/internal/safefile"
)

const (
	prefix   = ".index-" // session.Sweep skips names that start with a dot
	keepFor  = 7 * 24 * time.Hour
	maxBytes = math.MaxInt32

	// tick is longer than the coarsest step of a filesystem's clock, FAT's two seconds.
	tick = 3 * time.Second
)

var (
	errStale   = errors.New("the index is of another file")
	errDamaged = errors.New("the index is damaged")
)

// A Cache is the place for the index of one file.
type Cache struct {
	Source string // the file
	Dir    string // which must exist for an index to be saved
	Name   string // among the indexes in Dir
	Maker  string // all else that the records depend on, such as the parser's version

	// Last, if set, holds a small index from one Close to the next Open, which then need not read it again.
	Last *atomic.Pointer[Index]
}

func (c Cache) path() string { return filepath.Join(c.Dir, prefix+c.Name) }

// Open returns the index, or an error if it does not match the source as that is now.
//
// The source's identity is its device, inode, size and times, so an index that came
// with a clone is never used. But a second edit within one tick of the clock can
// leave the identity unchanged, so the source's checksum is compared too. Once that
// passes more than a tick after the last change, the index is marked as sealed,
// and from then on the identity is enough.
func (c Cache) Open(now time.Time) (*Index, error) {
	id, changed, err := identify(c.Source)
	if err != nil {
		return nil, err
	}
	if c.Last != nil {
		if x := c.Last.Swap(nil); x != nil && x.source == id {
			return x, nil
		}
	}
	file, info, err := safefile.Open(c.path(), maxBytes)
	if err != nil {
		return nil, err
	}
	x := &Index{file: file, size: info.Size()}
	sealed, err := x.readHead(id + c.Maker)
	if err == nil && !sealed {
		if !hasSum(c.Source, x.sum) {
			err = errStale
		} else if !changed.IsZero() && now.Sub(changed) > tick {
			c.seal(x, info)
		}
	}
	if err != nil {
		x.Close()
		return nil, err
	}
	if sealed && x.size <= small { // only then does the source's identity prove it current
		x.source, x.last = id, c.Last
	}
	return x, nil
}

func hasSum(path string, sum uint32) bool {
	file, _, err := safefile.Open(path, maxBytes)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	_, err = io.Copy(hash, file)
	return err == nil && hash.Sum32() == sum
}

func (c Cache) seal(x *Index, opened os.FileInfo) {
	file, err := os.OpenFile(c.path(), os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && os.SameFile(info, opened) {
		_, _ = file.WriteAt(binary.LittleEndian.AppendUint32(nil, x.seal), 0)
	}
}

// Save replaces the index with the records that fill adds, which it made of text.
// Fill is not called if the index cannot be written, or the source no longer holds text.
func (c Cache) Save(text []byte, fill func(*Builder)) error {
	sum := crc32.ChecksumIEEE(text)
	return c.save(&Builder{sum: sum, salt: sum}, fill)
}

func (c Cache) save(b *Builder, fill func(*Builder)) error {
	id, _, err := identify(c.Source)
	if err != nil || !hasSum(c.Source, b.sum) {
		return errStale
	}
	file, err := os.CreateTemp(c.Dir, "index-") // session.Sweep removes it if this process is killed
	if err != nil {
		return err
	}
	fill(b)
	// It is not synced: what a crash leaves of it fails its checksums.
	if err = errors.Join(b.writeTo(file, id+c.Maker), file.Close()); err == nil {
		c.clear()
		err = os.Rename(file.Name(), c.path())
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// clear removes the index before a new one is renamed into place, since ext4 would
// otherwise flush the new one to disk. It also removes old indexes, as of removed worktrees.
func (c Cache) clear() {
	_ = os.Remove(c.path())
	entries, _ := os.ReadDir(c.Dir)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), prefix) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.Remove(filepath.Join(c.Dir, e.Name()))
		}
	}
}

func numbers(all ...int64) string {
	var b []byte
	for _, n := range all {
		b = binary.AppendVarint(b, n)
	}
	return string(b)
}
