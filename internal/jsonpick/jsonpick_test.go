package jsonpick

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"
)

// Whatever encoding/json reads, this package reads the same, and writes back readably.
func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{}`, `{"a":"b"}`, ` { "a" : 1 , "b" : [ "]" , {"c":"\"}"} ] , "a" : "last" } `, `{"a\u00e9":"\ud83e\udd50 \ud83e \n\/\\"}`,
		`{"a":{"b":"\\"},"c":null,"d":-1.5e3}`, `{"a":"\ud83e\u0041\u0000"}`, `{"a":"b"`, `{"a":"b\"}`, `{"a"}`, `{"a":}`, `[]`, ``, `{"a":1}x`, `{"a":x"b"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Parse(data)
		for _, m := range got.members {
			got.Object(m.key).String(got.String(m.key)) // must not panic, valid or not
		}
		var want map[string]json.RawMessage
		if json.Unmarshal(data, &want) != nil || want == nil || !utf8.Valid(data) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		for key, raw := range want {
			var s string
			_ = json.Unmarshal(raw, &s)
			if !bytes.Equal(got.Raw(key), raw) || got.String(key) != s {
				t.Fatalf("%q: got %s and %q, want %s and %q", key, got.Raw(key), got.String(key), raw, s)
			}
			var w Writer
			w.String(key, s+".")
			var back map[string]string
			if err := json.Unmarshal(w.Line(), &back); err != nil || back[key] != s+"." {
				t.Fatalf("wrote %s: %v", w.Line(), err)
			}
		}
	})
}

func TestRefusesWhatIsCutShort(t *testing.T) {
	const whole = `{"a":"b\"","c":{"d":[1]},"e":2}`
	for end := range len(whole) {
		if _, err := Parse([]byte(whole[:end])); err == nil {
			t.Errorf("accepted %s", whole[:end])
		}
	}
}
