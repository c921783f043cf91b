package field

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestTheTableAndTheSetAgree(t *testing.T) {
	if members := reflect.TypeFor[Check]().NumField() + reflect.TypeFor[Options]().NumField(); members != len(All) {
		t.Errorf("a Set has %d members, and the table %d rows", members, len(All))
	}
	for i := range All {
		f, s := &All[i], Set{}
		if err := f.Put(&s, append(slices.Clone(f.Choices), On)[0]); err != nil || f.Role == "" || f.Help == "" || strings.Trim(f.Flag(), "abcdefghijklmnopqrstuvwxyz-") != "" {
			t.Fatalf("the row is incomplete: %+v (%v)", f, err)
		}
		data, _ := json.Marshal(s)
		var object map[string]json.RawMessage
		if err := json.Unmarshal(data, &object); err != nil || len(object) != 1 || object[f.Key] == nil {
			t.Fatalf("%s is encoded as %s", f.Key, data)
		}
		change, err := Cut(object)
		if got := change.Apply(Set{}); err != nil || len(object) > 0 || !reflect.DeepEqual(got, s) || !got.Without(s).Empty() {
			t.Errorf("%s came back as %+v (%v)", data, got, err)
		}
	}
}

func FuzzCut(f *testing.F) {
	f.Add(`{"forbid":"a","Bad":"a","pin":true,"id":1}`)
	f.Add(`{"pin":"yes","require":null}`)
	f.Fuzz(func(t *testing.T, data string) {
		var object map[string]json.RawMessage
		_ = json.Unmarshal([]byte(data), &object)
		change, err := Cut(object)
		if once := change.Apply(Set{}); err == nil && change.Apply(once).String() != once.String() {
			t.Errorf("a second %v changes %v", change, once)
		}
	})
}
