package learn

import (
	"fmt"
	"os"
	"path/filepath"

	"stet/internal/learn/neural"
	"stet/internal/profile"
	"stet/internal/safefile"
	"stet/internal/session"
)

// choiceFile holds the folder that the person gave for the sentence model, or nothing if they want none fetched.
func choiceFile() (string, error) {
	dir, err := profile.Dir()
	return filepath.Join(dir, profile.Store, "model"), err
}

func saveChoice(folder string) error {
	path, err := choiceFile()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return safefile.Write(path, []byte(folder), 0o600)
}

// ModelInUse returns the folder of the sentence model that the person has given or fetched, or "".
// A given folder that is gone is passed over, so that the background refresh goes on learning.
func ModelInUse(warn func(string)) string {
	if path, err := choiceFile(); err == nil && os.Getenv(neural.DirVariable) == "" {
		if folder, _ := safefile.Read(path, 1<<16); len(folder) > 0 {
			if _, err := os.Stat(string(folder)); err == nil {
				return string(folder)
			}
			warn("the model's folder " + string(folder) + " is gone, so it is not used; to forget it: stet learn --model none")
		}
	}
	if dir, ok := neural.Installed(); ok {
		return dir
	}
	return ""
}

// UseModel checks that a folder holds a sentence model, and returns its full path.
func UseModel(folder string, remember bool) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	model, err := neural.Open(folder)
	if err != nil {
		return "", err
	}
	if err := model.Close(); err != nil || !remember {
		return folder, err
	}
	return folder, saveChoice(folder)
}

// DeclineModel forgets a given folder, and records that the person is not to be asked about fetching a model again.
func DeclineModel() error { return saveChoice("") }

// ModelDeclined reports whether the person has said no, or given a folder.
func ModelDeclined() bool {
	path, err := choiceFile()
	return err == nil && safefile.Exists(path)
}

// modelStamp changes with a model's files, and costs far less than opening it.
func modelStamp(dir string) string {
	entries, _ := os.ReadDir(dir) // opening the model reports a missing folder
	stamp := dir
	for _, e := range entries {
		if info, err := os.Stat(filepath.Join(dir, e.Name())); err == nil && filepath.Ext(e.Name()) != ".lock" {
			stamp += fmt.Sprint(e.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return session.Digest(stamp)
}
