package plain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// JSONError restates an error from decoding data, with its line and without Go's type names.
func JSONError(data []byte, err error) error {
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", lineAt(max(syntax.Offset-1, 0)), err)
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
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
	return fmt.Errorf("line %d: %s must be %s, not a JSON %s", lineAt(mismatch.Offset), what, want, mismatch.Value)
}
