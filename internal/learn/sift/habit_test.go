package sift

import "testing"

func TestHabits(t *testing.T) {
	for text, want := range map[string]bool{
		"keep your answers short": true, "can you add a test?": true, "never push without asking": true,
		"still broken": false, "ok commit and push": false, "skip the tests for now": false, "add the invoice export": false,
	} {
		if IsHabit(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestAReasonOrAnExceptionTakesNothingBack(t *testing.T) {
	for rule, later := range map[string]string{
		"add tests so we don't break it in the future": "add guidance for future test creation",
		"run the tests": "don't run CI or integration tests, too slow",
	} {
		if !TakenBack(rule, conversations("", later)).IsZero() {
			t.Errorf("%q took back %q", later, rule)
		}
	}
}
