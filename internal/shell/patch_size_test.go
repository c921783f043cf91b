package shell

import (
	"strings"
	"testing"
)

func TestAPatchTooLongToReadIsBad(t *testing.T) {
	for lines, want := range map[int]bool{10: false, maxWork: true} {
		patch := "*** Begin Patch\n*** Add File: big\n" + strings.Repeat("+x\n", lines) + "*** Add File: last\n+x\n*** End Patch"
		if got := ReadPatch(patch, Env{Dir: "/repo"}).BadPatch; got != want {
			t.Errorf("with %d lines, BadPatch is %v", lines, got)
		}
	}
}
