package ops_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/internal/field"
)

func TestAPreviewGivesANewRuleNoNumber(t *testing.T) {
	p, _ := drafted(t)
	if err := os.WriteFile(filepath.Join(p.Root(), "a.lua"), []byte("print(1)\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var check field.Set
	check.Forbid = "print"
	check.In = "code"
	preview := p.PreviewCheck(t.Context(), nil, nil, check, []string{"*.lua"})
	if want := "; it could not be checked in a.lua: "; !strings.Contains(preview.Today, want) {
		t.Errorf("got %+v, want %q in Today", preview, want)
	}
}
