package e2e

import "testing"

func TestClaudeGetsANoteOnRead(t *testing.T) {
	r := newShop(t)
	s := Claude{Steps: []Step{
		Do(Read(r.Path("web/src/app.js"))),
		Do(Read(r.Path(taxFile))),
		Do(Read(r.Path(taxFile))),
	}}.Run(r)

	s.Main.WantFirst(t, brief, 0)
	s.Main.WantFirst(t, globalRule, 0)
	s.Main.WantDone(t, 1, "const rate = 19")
	s.Main.WantFirst(t, centsNote, 2)
	s.Main.WantCount(t, centsNote, 3, 1)
}

func TestClaudeGetsARuleBeforeTheFirstWriteOfANewFile(t *testing.T) {
	r := newShop(t)
	const name = "billing/refunds/new.go"
	s := Claude{Steps: []Step{
		Do(Write(r.Path(name), "unruled\n")),
		Do(Write(r.Path(name), "ruled\n")).After(func() { r.WantFile(name, Absent) }),
	}}.Run(r)

	s.Main.WantFirst(t, roundRule, 1)
	s.Main.WantDenied(t, 0, roundRule)
	s.Main.WantDone(t, 1)
	r.WantFile(name, "ruled\n")
}

func TestClaudeIsNotHeldForARuleThatItRead(t *testing.T) {
	r := newShop(t)
	s := Claude{Steps: []Step{
		Do(Read(r.Path(taxFile))),
		Do(Edit(r.Path(taxFile), taxSource, "edited\n")),
	}}.Run(r)

	s.Main.WantFirst(t, roundRule, 1)
	s.Main.WantDone(t, 1)
	r.WantFile(taxFile, "edited\n")
}

// The model writes a whole batch before it sees any result, so a rule sent with
// the first call has not reached it by the second.
func TestClaudeReadAndEditInOneBatch(t *testing.T) {
	r := newShop(t)
	edit := Edit(r.Path(taxFile), taxSource, "edited\n")
	s := Claude{Steps: []Step{
		Do(Read(r.Path(taxFile)), edit),
		Do(edit).After(func() { r.WantFile(taxFile, taxSource) }),
	}}.Run(r)

	s.Main.WantFirst(t, roundRule, 1)
	s.Main.WantDone(t, 1)
	r.WantFile(taxFile, "edited\n")
}

func TestClaudeTwoWritesInOneBatch(t *testing.T) {
	r := newShop(t)
	both := Do(Write(r.Path("billing/a.go"), "a\n"), Write(r.Path("billing/b.go"), "b\n"))
	s := Claude{Steps: []Step{
		both,
		both.After(func() {
			r.WantFile("billing/a.go", Absent)
			r.WantFile("billing/b.go", Absent)
		}),
	}}.Run(r)

	s.Main.WantDenied(t, 0)
	s.Main.WantFirst(t, roundRule, 1)
	s.Main.WantDone(t, 1)
	r.WantFile("billing/a.go", "a\n")
	r.WantFile("billing/b.go", "b\n")
}

func TestClaudeSubagentIsToldForItself(t *testing.T) {
	r := newShop(t)
	const task, name = "Add the VAT table", "billing/vat.go"
	s := Claude{
		Steps: []Step{Do(Read(r.Path(taxFile))), Do(Agent(task))},
		Subagents: map[string][]Step{task: {
			Do(Write(r.Path(name), "unruled\n")),
			Do(Write(r.Path(name), "ruled\n")).After(func() { r.WantFile(name, Absent) }),
			Do(Read(r.Path(taxFile))),
		}},
	}.Run(r)

	s.Main.WantFirst(t, roundRule, 1)
	sub := s.Subagents[task]
	sub.WantFirst(t, brief, 0)
	sub.WantFirst(t, globalRule, 0)
	sub.WantDenied(t, 0, roundRule)
	sub.WantCount(t, centsNote, 3, 1)
	r.WantFile(name, "ruled\n")
}

func TestClaudeIsToldAgainAfterCompaction(t *testing.T) {
	for name, script := range map[string]func(read Step) Claude{
		"manual": func(read Step) Claude {
			return Claude{Prompts: []string{"Look.", "/compact", "Carry on."}, Steps: []Step{read, {}, read}}
		},
		"automatic": func(read Step) Claude {
			// The client keeps the last exchange, so the first read must be older.
			return Claude{Steps: []Step{read, {Calls: []Call{{"Bash", object{"command": "true"}}}, FillsContext: true}, read}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			s := script(Do(Read(r.Path(taxFile)))).Run(r)

			if s.Compactions != 1 {
				t.Fatalf("the client compacted %d times, want 1", s.Compactions)
			}
			s.Main.WantCount(t, centsNote, 1, 1)
			for _, text := range []string{brief, globalRule, roundRule} {
				s.Main.WantCount(t, text, 2, 1)
			}
			s.Main.WantCount(t, centsNote, 2, 0)
			s.Main.WantCount(t, centsNote, 3, 1)
		})
	}
}
