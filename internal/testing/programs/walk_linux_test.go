package programs

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"stet/canon"
)

// openTerminal returns the two ends of a new pseudo-terminal.
func openTerminal(t *testing.T) (person, program *os.File) {
	t.Helper()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		t.Skipf("no pseudo-terminal: %v", err)
	}
	person = os.NewFile(uintptr(fd), "terminal")
	t.Cleanup(func() { _ = person.Close() })
	n, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		program, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", n), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err == nil {
		err = person.SetReadDeadline(time.Now().Add(time.Minute))
	}
	if err != nil {
		t.Fatal(err)
	}
	return person, program
}

func TestWalkReleasesTheVerdict(t *testing.T) {
	const reason = "Footers stay short"
	for name, tt := range map[string]struct{ keys, rule string }{
		"reworded":        {"Footers hold one line\n", "Footers hold one line"},
		"personal":        {"+\n\n", reason},
		"dropped":         {"-\n", ""},
		"interrupted":     {"\x03", reason},
		"end of input":    {"\x04", reason},
		"terminal closed": {"", reason},
	} {
		t.Run(name, func(t *testing.T) {
			store := projectWithQuestion(t)
			person, program := openTerminal(t)
			cmd := stetIn(t, store.Root(), "decide")
			cmd.Stdin, cmd.Stdout, cmd.Stderr = program, program, program
			cmd.Env = append(cmd.Env, "TERM=xterm", "NO_COLOR=")
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			_ = program.Close()

			_, _ = person.WriteString("a\n" + reason + "\n")
			screen, buf := "", make([]byte, 4096)
			for !strings.Contains(screen, "Enter keeps it") {
				n, err := person.Read(buf)
				screen += string(buf[:n])
				if err != nil {
					t.Fatalf("%v, after:\n%s", err, screen)
				}
			}
			if !strings.Contains(screen, "\x1b[1mWhich footer?") {
				t.Errorf("a terminal got no colour:\n%q", screen)
			}
			if o, err := store.Outcome("which-footer"); err != nil || o.Status != canon.Pending {
				t.Errorf("while the rule is worded, an agent gets %+v, %v", o, err)
			}

			_, _ = person.WriteString(tt.keys)
			if tt.keys == "" {
				_ = person.Close()
			}
			_ = cmd.Wait()
			if list, _ := store.Entries(canon.Rule); name == "personal" {
				if it, _, err := store.Item("which-footer"); err != nil || !it.Personal || it.Rule != reason || len(list.Entries) != 1 {
					t.Errorf("the item is %+v, %v, and the project has %v", it, err, list.Entries)
				}
			} else if o, err := store.Outcome("which-footer"); err != nil || o.Status != canon.Decided || o.Rule != tt.rule {
				t.Errorf("an agent gets %+v, %v; want the rule %q", o, err, tt.rule)
			}
		})
	}
}
