package listing

import (
	"testing"

	"stet/internal/lexical"
)

func TestChecksKnowEachLanguageThatIsHighlighted(t *testing.T) {
	for name := range lexers() {
		if lexical.Language("file."+name, "") == "" {
			t.Errorf("--in does not know %s", name)
		}
	}
}
