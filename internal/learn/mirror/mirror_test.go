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
		var remarks []*remark
		for _, corrected := range []int{c.earlier, c.later} {
			for i := range c.half {
				remarks = append(remarks, &remark{correction: i < corrected})
			}
		}
		if got := trend(remarks); got.Verdict != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestPeriodsFitAScreen(t *testing.T) {
	for days, want := range map[int]string{10: "day", 11: "week", 100: "month", 1000: "year"} {
		var remarks []*remark
		for day := range days {
			remarks = append(remarks, &remark{at: time.Date(2025, 3, 3+day, 12, 0, 0, 0, time.Local)})
		}
		unit, list := periods(remarks)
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
	var remarks []*remark
	for i := range 3 {
		remarks = append(remarks,
			&remark{session: fmt.Sprint(i), opening: "Run the linter first, then a.go"},
			&remark{session: fmt.Sprint(i), opening: "yes please"},
			&remark{session: "0", opening: "only in one conversation"})
	}
	if got := repeatedPhrases(remarks); !reflect.DeepEqual(got, []Phrase{{"run the linter first", 3, 3}}) {
		t.Errorf("got %+v", got)
	}
}
