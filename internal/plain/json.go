package plain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"
)

// JSONSyntax words a syntax error in text, naming the slips that people and their editors make.
func JSONSyntax(text string, err *json.SyntaxError) string {
	at := min(max(int(err.Offset)-1, 0), len(text))
	switch r, _ := utf8.DecodeRuneInString(text[at:]); {
	case !strings.HasPrefix(err.Error(), "invalid character"):
	case strings.HasPrefix(text[at:], "//"), strings.HasPrefix(text[at:], "/*"):
		return "comments are not allowed"
	case (r == '}' || r == ']') && strings.HasSuffix(strings.TrimSpace(text[:at]), ","):
		return "a comma comes before the closing " + string(r)
	case strings.HasPrefix(text[at:], "<<<<<<<"):
		return "a merge conflict is unresolved"
	case strings.ContainsRune("“”‘’'", r):
		return `JSON takes only straight double quotes ("), not ` + string(r)
	case r >= utf8.RuneSelf && r != utf8.RuneError: // the decoder names only its first byte
		return fmt.Sprintf("invalid character %q", r)
	}
	return err.Error()
}

// JSONError restates an error from decoding data, with its line and without Go's type names.
func JSONError(data []byte, err error) error {
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %s", lineAt(max(syntax.Offset-1, 0)), JSONSyntax(string(data), syntax))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %w", lineAt(mismatch.Offset), JSONMismatch(mismatch))
	}
	return err
}

// JSONMismatch words a value of the wrong type without Go's type names.
func JSONMismatch(mismatch *json.UnmarshalTypeError) error {
	want := "a " + mismatch.Type.Kind().String()
	switch mismatch.Type.Kind() {
	case reflect.Slice:
		want = "a list"
	case reflect.Map, reflect.Struct:
		want = "an object"
	}
	what := "the whole"
	if mismatch.Field != "" {
		what = `"` + mismatch.Field + `"`
	}
	return fmt.Errorf("%s must be %s, not a JSON %s", what, want, mismatch.Value)
}
