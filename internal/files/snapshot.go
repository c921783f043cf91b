package files

import (
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"stet/internal/safefile"
)

// maxWalked is about how many files can be walked in the time that git takes to start and answer.
const maxWalked = 1000

// Small sets are also read, so that a file rewritten as it was is no change.
const (
	maxSummedFiles = 200
	maxSummedBytes = 1 << 20
)

// A Snapshot is the state of an area at one time.
type Snapshot struct {
	Files    []File // by name
	Complete bool
	commit   string // holds the files that are not listed; empty if the area was walked
}

// A File is known by a blob, or else by a stamp. With neither, it is not there.
type File struct {
	Name  string
	Blob  string // git's id for its contents
	Stamp string // changes when the file does
	Memo  string // the caller's own, kept with the snapshot

	sum   string // of its contents
	head  string // its blob in the snapshot's commit
	index string // its blob in git's index; not kept
	size  int64  // not kept
}

// Find returns a file that the snapshot lists.
func (s Snapshot) Find(name string) (File, bool) {
	i, found := slices.BinarySearchFunc(s.Files, name, func(f File, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return File{Name: name}, false
	}
	return s.Files[i], true
}

// Take returns the state of the area now.
func (a *Area) Take(deadline time.Time) Snapshot {
	s := a.walk(a.bases(), maxWalked, deadline)
	if !s.Complete {
		var err error
		if s, err = a.askGit(deadline); err != nil {
			s = a.walk(a.bases(), math.MaxInt, deadline)
		}
	}
	return a.describe(s, deadline)
}

// walk lists the area's files below the bases, unless there are more than limit in all.
func (a *Area) walk(bases []string, limit int, deadline time.Time) (s Snapshot) {
	var mu sync.Mutex
	var names []string
	s.Complete = Walk(a.root, bases, deadline, func(name string) bool {
		covered := a.covers(name)
		mu.Lock()
		defer mu.Unlock()
		if covered {
			names = append(names, name)
		}
		limit--
		return limit >= 0
	})
	slices.Sort(names)
	s.Files = make([]File, len(names))
	for i, name := range names {
		s.Files[i].Name = name
	}
	return s
}

// describe stamps the files that have no blob, and drops those that it has no time for.
func (a *Area) describe(s Snapshot, deadline time.Time) Snapshot {
	done := InParallel(len(s.Files), deadline, func(i int) {
		if s.Files[i].Blob == "" {
			s.Files[i].stamp(a.root)
		}
	})
	s.Files, s.Complete = s.Files[:done], s.Complete && done == len(s.Files)
	if !a.sumIfFew(s.Files, func(string) bool { return true }) {
		a.sumIfFew(s.Files, a.IsExact)
	}
	return s
}

func (a *Area) sumIfFew(files []File, wanted func(name string) bool) (few bool) {
	var chosen []*File
	var size int64
	for i, f := range files {
		if f.Stamp == "" || !wanted(f.Name) {
			continue
		}
		chosen = append(chosen, &files[i])
		size += f.size
		if len(chosen) > maxSummedFiles || size > maxSummedBytes {
			return false
		}
	}
	for _, f := range chosen {
		f.sum = sum(filepath.Join(a.root, f.Name))
	}
	return true
}

func (f *File) stamp(root string) {
	info, err := os.Stat(root + "/" + f.Name)
	if err != nil || info.IsDir() {
		return
	}
	text := make([]byte, 0, 48)
	for _, n := range []int64{info.Size(), int64(info.Mode()), info.ModTime().UnixNano(), changeTime(info)} {
		text = append(strconv.AppendInt(text, n, 32), '.')
	}
	f.Stamp, f.size = string(text), info.Size()
}

func sum(path string) string {
	data, err := safefile.Read(path, maxSummedBytes)
	if err != nil {
		return ""
	}
	h := fnv.New64a()
	_, _ = h.Write(data)
	return strconv.FormatUint(h.Sum64(), 36)
}

// Same reports whether two states of a file are surely of the same contents.
func (f File) Same(other File) bool {
	return f.Stamp == other.Stamp && f.sum == other.sum && f.Blob == other.Blob
}

const fieldsPerFile = 6

// Encode returns the snapshot in the form that [Decode] reads.
func (s Snapshot) Encode() []byte {
	data := append(make([]byte, 0, 80+96*len(s.Files)), s.commit+"\x00"...)
	for _, f := range s.Files {
		for _, field := range [fieldsPerFile]string{f.Name, f.Blob, f.Stamp, f.Memo, f.sum, f.head} {
			data = append(append(data, field...), 0)
		}
	}
	return strconv.AppendBool(data, s.Complete) // last, so that one cut short is incomplete
}

// Decode reads an encoded snapshot, or as much of it as there is.
func Decode(data string) Snapshot {
	fields := strings.Split(data, "\x00")
	s := Snapshot{commit: fields[0], Files: make([]File, 0, len(fields)/fieldsPerFile)}
	for fields = fields[1:]; len(fields) > fieldsPerFile; fields = fields[fieldsPerFile:] {
		s.Files = append(s.Files, File{Name: fields[0], Blob: fields[1], Stamp: fields[2], Memo: fields[3], sum: fields[4], head: fields[5]})
	}
	s.Complete = len(fields) == 1 && fields[0] == "true"
	return s
}
