package history

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"stet/internal/jsonpick"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// maxLine has room for a turn with several screenshots.
const maxLine = 32 << 20

// A Conversation is the turns of one file.
type Conversation struct {
	FileSummary
	Turns []Turn // in the file's order
}

// Read reads files in parallel and calls each with every conversation, in no
// fixed order and from several goroutines at once. A file that cannot be read
// is skipped with a warning. Calls of warn do not overlap.
func Read(ctx context.Context, files []File, warn func(string), each func(Conversation)) error {
	var (
		next    atomic.Int64
		warning sync.Mutex
		workers sync.WaitGroup
	)
	warnf := func(format string, args ...any) {
		warning.Lock()
		defer warning.Unlock()
		warn(fmt.Sprintf(format, args...))
	}
	for _, a := range Assistants() {
		if db := a.format.database; db != nil {
			files = db.read(ctx, a, files, warn, each)
		}
	}
	for range min(len(files), runtime.GOMAXPROCS(0), 4) {
		workers.Go(func() {
			lines := lineReader{in: bufio.NewReaderSize(nil, 256<<10)}
			for i := next.Add(1); i <= int64(len(files)) && ctx.Err() == nil; i = next.Add(1) {
				c, err := lines.conversation(files[i-1])
				if err != nil {
					warnf("skipped: %v", err)
					continue
				}
				if lines.tooLong > 0 {
					warnf("skipped %s of over %d MB in %s", plain.Count(lines.tooLong, "line"), maxLine>>20, c.Path)
				}
				each(c)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// A lineReader keeps its buffers from file to file.
type lineReader struct {
	in      *bufio.Reader
	long    []byte
	tooLong int
}

func (l *lineReader) conversation(file File) (Conversation, error) {
	f, _, err := safefile.Open(file.Path, math.MaxInt64)
	if err != nil {
		return Conversation{}, err
	}
	defer f.Close()
	return l.conversationIn(f, file)
}

func (l *lineReader) conversationIn(text io.Reader, file File) (_ Conversation, err error) {
	l.in.Reset(text)
	l.tooLong = 0

	t := &transcript{}
	t.File = file
	var read func([]byte)
	for t.line = 1; err == nil && !t.Subagent; t.line++ {
		var line []byte
		line, err = l.next()
		if read == nil {
			read = t.readerFor(line)
		}
		if read != nil {
			read(line)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return Conversation{}, err
	}
	if t.sawSubagent && len(t.Turns) == 0 && t.lastReply == "" {
		t.Subagent = true
	}
	if t.Subagent {
		t.Turns = nil
	}
	for _, turn := range t.Turns {
		if turn.Channel == Typed {
			t.Typed++
		}
	}
	return t.Conversation, nil
}

// readerFor returns the reader of the assistant that wrote a line, or nil. It also sets t.Assistant.
func (t *transcript) readerFor(line []byte) func([]byte) {
	record, _ := jsonpick.Parse(line)
	for _, a := range Assistants() {
		if a.format.recognises(record) {
			t.Assistant = a.Name
			return a.format.reader(t)
		}
	}
	return nil
}

// next returns a line that is valid until the next call, or nil for one that is too long.
func (l *lineReader) next() ([]byte, error) {
	line, err := l.in.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	if l.long == nil {
		l.long = make([]byte, 0, maxLine) // its pages cost nothing until they are used
	}
	long, size := l.long, len(line)
	long = append(long, line...)
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = l.in.ReadSlice('\n')
		size += len(line)
		if size <= maxLine {
			long = append(long, line...)
		}
	}
	if size > maxLine {
		l.tooLong++
		return nil, err
	}
	return long, err
}
