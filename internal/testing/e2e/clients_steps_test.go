package e2e

import "testing"

// Each client reports a command's status in its own way, and has its own way to go on at the end of a turn.
func TestClientsRefuseACommitUntilLintHasPassed(t *testing.T) {
	t.Parallel()
	for _, c := range clients {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := &stagedSession{client: c, r: wiredFor(t, c)}
			p.r.Write("lint.sh", "! grep -q bad src/a\n")
			p.r.Write("src/a", "old\n")
			p.r.Stet("rule", "Lint before you commit", "--globs", "src/**", "--needs", "sh lint.sh", "--on", "git commit", "--on", "stop")
			p.r.Stet("rule", "Leave generated files alone", "--globs", "gen/**", "--protect")
			const commit, unmet = "git -c user.name=test -c user.email=test@example.invalid commit --allow-empty -m x; touch committed", "has not been seen to succeed"

			protected := p.do(p.creates("gen/a", "x"))
			p.do(p.shell("echo bad | sed 1q > src/a"))
			p.do(p.shell("sh lint.sh"))
			p.do(p.shell("sh lint.sh && grep -q old src/a")) // Claude Code takes this status 1 for no error
			refused := p.add(Do(p.shell(commit)).After(func() { p.r.WantFile("committed", Absent) }))
			p.do(p.shell("sed -i.log s/bad/good/ src/a"))
			stopped := p.add(Step{})
			p.goesOn = true
			p.do(p.shell("sh lint.sh"))
			p.do(p.shell(commit))
			p.session = c.run(p.r, p.script)

			if !protected(1).says("a rule protects it") || p.has("gen/a") {
				t.Error("the protected file was not denied")
			}
			if refused(0).says(unmet) || !refused(1).says(unmet) {
				t.Error("the first commit was not refused")
			}
			if stopped(0).says("before you stop") || !stopped(1).says("before you stop") {
				t.Error("the agent got no turn to run lint")
			}
			if !p.has("committed") {
				t.Error("the second commit was refused")
			}
			if t.Failed() {
				t.Log(p.session.Main)
			}
		})
	}
}
