package neural

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"stet/internal/safefile"
)

const (
	partSuffix = ".part"
	// maxSilence is long, since a mirror may get a whole file before it sends the first byte.
	maxSilence   = 5 * time.Minute
	otherSources = "name a mirror in HF_ENDPOINT, or a folder with the model in " + DirVariable
)

// download resumes any partial download of f, and gives the file its final name only if its hash is
// right.
func (f pinnedFile) download(ctx context.Context, url, dir string, report func(have int64)) error {
	final := filepath.Join(dir, f.name)
	part, err := os.OpenFile(final+partSuffix, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer part.Close()
	if err := f.complete(ctx, url, part, report); err != nil {
		return fmt.Errorf("%w; to go on from there %s, or %s", err, retryHint, otherSources)
	}
	digest := sha256.New()
	_, err = io.Copy(digest, io.NewSectionReader(part, 0, f.size+1))
	if err := errors.Join(err, part.Sync(), part.Close()); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != f.sha256 {
		if err := os.Remove(part.Name()); err != nil {
			return err
		}
		return fmt.Errorf("the download has the wrong SHA-256, so it was removed; %s, or %s", retryHint, otherSources)
	}
	return safefile.Rename(part.Name(), final)
}

// complete asks for the bytes that part lacks, and appends them.
func (f pinnedFile) complete(ctx context.Context, url string, part *os.File, report func(have int64)) error {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil || have >= f.size {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errors.New("the server has stopped sending")) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the whole file, which is written over the part
		if have, err = part.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if response.ContentLength >= 0 && response.ContentLength != f.size {
			return fmt.Errorf("%s sent %d bytes, not %d", request.URL.Host, response.ContentLength, f.size)
		}
	default:
		return fmt.Errorf("%s answered %d %s", request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	for have < f.size {
		report(have)
		copied, err := io.CopyN(part, response.Body, min(256<<10, f.size-have))
		have += copied
		if err != nil {
			return fmt.Errorf("the download stopped at %d of %d bytes: %w", have, f.size, cmp.Or(context.Cause(ctx), err))
		}
		silence.Reset(maxSilence)
	}
	return nil
}
