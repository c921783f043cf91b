package session

import (
	"errors"
	"io/fs"
	"os"

	"stet/internal/safefile"
)

func appendTo(state, path string, records []byte) error {
	f, err := openToAppend(state, path)
	if err != nil {
		return err
	}
	return appendAndClose(f, records)
}

func openToAppend(state, path string) (*os.File, error) {
	f, err := safefile.OpenToAppend(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err = MakeDir(state); err == nil {
			f, err = safefile.OpenToAppend(path)
		}
	}
	return f, err
}

// appendAndClose adds records in one write. The leading line end parts them from
// anything that a full disk cut short.
func appendAndClose(f *os.File, records []byte) error {
	_, err := f.Write(append([]byte("\n"), records...))
	return errors.Join(err, f.Close())
}

// AppendKept adds lines to a file that [KeptFile] named.
func AppendKept(state, path, lines string) error { return appendTo(state, path, []byte(lines)) }
