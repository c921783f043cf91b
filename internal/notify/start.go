package notify

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"stet/canon"
	"stet/internal/detach"
)

// ensure returns the address of the registered judge. If there is none, it
// starts one that exits when idle. The directory must be locked.
func (d *JudgeDir) ensure(ctx context.Context) (url string, err error) {
	if url := d.Address(); url != "" {
		return url, nil
	}
	program, err := stetProgram()
	if err != nil {
		return "", err
	}
	// The judge's first line of output is its address, or the reason that it has none.
	r, w, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer r.Close()
	cmd := detached(program, "serve", "--background", d.store.CheckoutOf(&canon.Item{}).Root())
	cmd.Stdout, cmd.Stderr = w, w
	err = cmd.Start()
	_ = w.Close()
	if err != nil {
		return "", err
	}
	go func() { _ = cmd.Wait() }()

	first := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(r).ReadString('\n')
		first <- strings.TrimSpace(line)
	}()
	select {
	case line := <-first:
		if strings.HasPrefix(line, "http://") {
			return line, nil
		} else if line == "" {
			line = "it ended without a word"
		}
		return "", errors.New(strings.TrimPrefix(line, "stet: "))
	case <-ctx.Done():
		_ = cmd.Process.Kill()
		return "", errors.New("it did not start in time")
	}
}

// stetProgram finds the stet command: beside this program, or else on PATH.
func stetProgram() (string, error) {
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "stet")); err == nil {
			return beside, nil
		}
	}
	return exec.LookPath("stet")
}

// detached returns a command that may outlive this process. It holds none of
// our pipes, which would keep an agent's tool call open, and not our directory.
func detached(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = os.TempDir()
	detach.Prepare(cmd)
	return cmd
}
