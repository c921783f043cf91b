package safefile

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestWritersWithNoLockSurviveEachOthersSweep(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".file.killed"+tempSuffix), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if err := Write(filepath.Join(dir, "file"), []byte("whole"), 0o666); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "file" {
		t.Errorf("the directory holds %v", left)
	}
}
