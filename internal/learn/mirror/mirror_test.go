package mirror

import (
	"fmt"
	"reflect"
	"testing"
	"time"
)

func TestATrendNeedsEvidence(t *testing.T) {
	for _, c := range []struct {
		half, earlier, later int
		want                 string
	}{
		{39, 0, 39, TooLittle}, {100, 0, 0, Unclear}, {100, 10, 20, Unclear}, {100, 10, 40, "rising"}, {100, 40, 10, "falling"},
	} {
		var messages []*message
		for _, corrected := range []int{c.earlier, c.later} {
			for i := range c.half {
				messages = append(messages, &message{correction: i < corrected})
			}
		}
		if got := trend(messages); got.Verdict != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestPeriodsFitAScreen(t *testing.T) {
	for days, want := range map[int]string{10: "day", 11: "week", 100: "month", 1000: "year"} {
		var messages []*message
		for day := range days {
			messages = append(messages, &message{at: time.Date(2025, 3, 3+day, 12, 0, 0, 0, time.Local)})
		}
		unit, list := periods(messages)
		total := 0
		for _, p := range list {
			if total += p.Messages; p.AfterGap {
				t.Errorf("%d days: a gap before %s", days, p.Start)
			}
		}
		if unit != want || total != days {
			t.Errorf("%d days: %d messages by %s", days, total, unit)
		}
	}
}

func TestAPhraseIsShownOnceAndWhole(t *testing.T) {
	var messages []*message
	for i := range 3 {
		messages = append(messages,
			&message{session: fmt.Sprint(i), firstLine: "Run the linter first, then a.go"},
			&message{session: fmt.Sprint(i), firstLine: "yes please"},
			&message{session: "0", firstLine: "only in one conversation"})
	}
	if got := repeatedPhrases(messages); !reflect.DeepEqual(got, []Phrase{{"run the linter first", 3, 3}}) {
		t.Errorf("got %+v", got)
	}
}
