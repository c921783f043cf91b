package neural

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"stet/internal/profile"
	"stet/internal/safefile"
)

// Name is the model that [Fetch] gets from the Hugging Face hub.
const Name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

// Size is how many bytes [Fetch] downloads.
const Size int64 = configSize + lengthSize + tokenizerSize + weightsSize

// DirVariable is the environment variable that names a folder to use in place of the download.
const DirVariable = "STET_MODEL_DIR"

const (
	revision      = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
	configSize    = 645
	lengthSize    = 53
	tokenizerSize = 9_081_518
	weightsSize   = 470_641_600

	retryHint = "run `stet learn --neural` again"
)

// A pinnedFile is one file of the model, with the only contents that are accepted.
type pinnedFile struct {
	name   string
	size   int64
	sha256 string
}

func pinnedFiles() []pinnedFile {
	return []pinnedFile{
		{configFile, configSize, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
		{lengthFile, lengthSize, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
		{tokenizerFile, tokenizerSize, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
		{weightsFile, weightsSize, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
	}
}

// isIn reports whether dir has the file. Only a download that passed its check gets that name.
func (f pinnedFile) isIn(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, f.name))
	return err == nil && info.Size() == f.size
}

func downloadDir() (string, error) {
	dir, err := profile.Dir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, profile.Models, path.Base(Name)+"-"+revision[:8]), nil
}

// Installed returns where the model is or would be, and whether it is there. A folder
// that the person names always counts, so that [Open] says what is wrong with it.
func Installed() (dir string, ok bool) {
	if dir := os.Getenv(DirVariable); dir != "" {
		return dir, true
	}
	dir, err := downloadDir()
	if err != nil {
		return "", false
	}
	for _, f := range pinnedFiles() {
		if !f.isIn(dir) {
			return dir, false
		}
	}
	return dir, true
}

// fixHint says what to do about the model in dir, which does not work.
func fixHint(dir string) string {
	if dir == os.Getenv(DirVariable) {
		return "set " + DirVariable + " to a folder with the files of " + Name + ", or unset it"
	}
	if fetched, _ := downloadDir(); dir == fetched {
		return "delete that folder and " + retryHint
	}
	return "name a folder with the files of " + Name + " in `stet learn --model DIR`"
}

// Hub returns the address that [Fetch] asks.
func Hub() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

// Fetch downloads what is not yet [Installed], from the [Hub], and
// returns the model's folder. If progress is not nil it is told the bytes so far.
func Fetch(ctx context.Context, progress func(done, total int64)) (dir string, err error) {
	if dir, ok := Installed(); ok {
		return dir, nil
	}
	if dir, err = downloadDir(); err != nil {
		return "", err
	}
	if err := fetch(ctx, Hub()+"/"+Name+"/resolve/"+revision+"/", dir, pinnedFiles(), progress); err != nil {
		return "", fmt.Errorf("cannot fetch the model: %w", err)
	}
	return dir, nil
}

func fetch(ctx context.Context, baseURL, dir string, files []pinnedFile, progress func(done, total int64)) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("%w; name a directory that you can write in STET_HOME", err)
	}
	now, cancel := context.WithCancel(ctx)
	cancel() // so that the lock is tried once: the other download may take minutes
	unlock, err := safefile.Lock(now, filepath.Join(dir, "lock"))
	if errors.Is(err, safefile.ErrBusy) || errors.Is(err, context.Canceled) {
		return errors.New("another stet is fetching it; when that ends, " + retryHint)
	} else if err != nil {
		return err
	}
	defer unlock()

	var done, total int64
	for _, f := range files {
		total += f.size
	}
	for _, f := range files {
		report := func(have int64) {
			if progress != nil {
				progress(done+have, total)
			}
		}
		if !f.isIn(dir) {
			if err := f.download(ctx, baseURL+f.name, dir, report); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
		}
		report(f.size)
		done += f.size
	}
	return nil
}
