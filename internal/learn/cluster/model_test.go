package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var habits = []string{
	"write a failing test first for %s",
	"please commit and push %s",
	"don't commit or push %s",
	"why did you touch %s?",
	"keep the comments short in %s",
}

// word makes up the nth word of a language.
func word(n int) string {
	return fmt.Sprintf("z%c%c%co", 'a'+n%26, 'a'+n/26%26, 'a'+n/676%26)
}

func noise(r *rand.Rand, vocabulary int) string {
	var words []string
	for range 4 + r.IntN(16) {
		if r.IntN(3) == 0 {
			words = append(words, strings.Fields("the to of in we is can you for it")[r.IntN(10)])
		}
		words = append(words, word(r.IntN(vocabulary)))
	}
	return strings.Join(words, " ")
}

// planted returns n texts, half of them noise, and each one's habit or -1.
func planted(seed uint64, n int) (texts []string, habit []int) {
	r := rand.New(rand.NewPCG(seed, 0))
	for range n {
		h, w := r.IntN(2*len(habits)), word(r.IntN(5000))
		if h >= len(habits) {
			texts, habit = append(texts, noise(r, 2000)), append(habit, -1)
			continue
		}
		subjects := []string{"src/" + w + ".go", "`" + w + " -v`", w + "Handler", "the " + w + " page", "https://example.com/" + w}
		text := []string{"", "ok, ", "hmm "}[r.IntN(3)] + fmt.Sprintf(habits[h], subjects[r.IntN(len(subjects))])
		if r.IntN(4) == 0 {
			text += "\n```\n" + noise(r, 2000) + "\n```"
		}
		texts, habit = append(texts, text), append(habit, h)
	}
	return texts, habit
}

func buildAndJoin(t testing.TB, e Embedder, texts []string) (*Model, []Member) {
	t.Helper()
	m, err := Build(t.Context(), e, texts, nil)
	if err != nil {
		t.Fatal(err)
	}
	members, err := m.Join(t.Context(), e, texts)
	if err != nil {
		t.Fatal(err)
	}
	return m, members
}

// checkPlanted wants one category for each habit, and none for noise.
func checkPlanted(t *testing.T, e Embedder, seed uint64, n int) {
	t.Helper()
	texts, habit := planted(seed, n)
	m, members := buildAndJoin(t, e, texts)
	if m.Len() != len(habits) {
		t.Fatalf("seed %d: %d categories for %d habits", seed, m.Len(), len(habits))
	}
	habitOf, missed := map[int]int{}, 0
	for i, member := range members {
		h, seen := habitOf[member.Category]
		switch {
		case member.Category < 0 && habit[i] >= 0:
			missed++
		case member.Category < 0:
		case habit[i] < 0 || seen && h != habit[i]:
			t.Fatalf("seed %d: %q is in the category of habit %d", seed, texts[i], h)
		default:
			habitOf[member.Category] = habit[i]
		}
	}
	if missed > n/40 {
		t.Errorf("seed %d: %d habitual texts are in no category", seed, missed)
	}
}

func TestPlantedHabitsAreFound(t *testing.T) {
	for seed := range uint64(20) {
		checkPlanted(t, lexical{}, seed, 300)
	}
	checkPlanted(t, lexical{}, 1, 2*maxSample)
}

func TestNoiseGivesNoCategories(t *testing.T) {
	for seed, n := range []int{0, 1, 3, 30, 30, 300, 300, 300, 1000, 1000, 5000} {
		for _, vocabulary := range []int{150, 500, 5000} {
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			texts := make([]string, n)
			for i := range texts {
				texts[i] = noise(r, vocabulary)
			}
			if m, _ := buildAndJoin(t, lexical{}, texts); m.Len() != 0 {
				t.Errorf("%d texts of %d words gave %d categories", n, vocabulary, m.Len())
			}
		}
	}
}

func TestAHabitNeedsRepeating(t *testing.T) {
	for _, text := range []string{"run the linter", "先にテストを書いて", "сначала напиши тест"} {
		for n, want := range map[int]int{minMembers - 1: 0, minMembers: 1} {
			texts := slices.Repeat([]string{text, "src/a.go", "", "src/a.go"}, n)
			if m, _ := buildAndJoin(t, lexical{}, texts); m.Len() != want {
				t.Errorf("%q %d times gave %d categories", text, n, m.Len())
			}
		}
	}
}

func TestLaterTextsMoveNoEarlierOnes(t *testing.T) {
	for seed := range uint64(10) {
		texts, _ := planted(seed, 300)
		m, before := buildAndJoin(t, lexical{}, texts)
		if again, _ := buildAndJoin(t, lexical{}, texts); !reflect.DeepEqual(m, again) {
			t.Fatalf("seed %d: two builds differ", seed)
		}
		data, err := json.Marshal(m)
		var stored Model
		if err := errors.Join(err, json.Unmarshal(data, &stored)); err != nil {
			t.Fatal(err)
		}
		later, _ := planted(seed+100, 500)
		after, err := stored.Join(t.Context(), lexical{}, append(later, texts...))
		if err != nil || !slices.Equal(after[len(later):], before) {
			t.Fatalf("seed %d: earlier members moved (error %v)", seed, err)
		}
	}
}

func TestDamagedModelDoesNotFit(t *testing.T) {
	texts, _ := planted(1, 300)
	for name, damage := range map[string]func(*Model){
		"stamp":      func(m *Model) { m.Stamp = "built-in, pipeline 0" },
		"axis":       func(m *Model) { m.Centres[0].IDs[0] = 1 << 30 },
		"value":      func(m *Model) { m.Centres[0].Values[0] /= 2 },
		"centres":    func(m *Model) { m.Centres = nil },
		"vocabulary": func(m *Model) { m.Space.Vocabulary = m.Space.Vocabulary[1:] },
		"everything": func(m *Model) { *m = Model{Stamp: m.Stamp} },
	} {
		m, _ := buildAndJoin(t, lexical{}, texts)
		damage(m)
		if _, err := m.Join(t.Context(), lexical{}, texts); m.Fits(lexical{}) || !errors.Is(err, errStale) {
			t.Errorf("%s: still fits (error %v)", name, err)
		}
	}
}

func TestBuildReportsProgressAndStops(t *testing.T) {
	texts, _ := planted(1, 300)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Build(ctx, lexical{}, texts, func(done, total int) {
		if done == total {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func BenchmarkBuildAndJoin(b *testing.B) {
	for _, n := range []int{6000, 60000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			texts, _ := planted(1, n)
			for b.Loop() {
				buildAndJoin(b, lexical{}, texts)
			}
		})
	}
}
