package e2e

func forbiddenCommand(p *stagedSession) func() string {
	const rule = "Make no pipes by name"
	p.r.Stet("rule", rule, "--forbid-command", "mkfifo", "--globs", "pipes/**")
	p.r.Write("pipes/old", "old\n")
	call := func() Call { return p.shell("sh -c 'touch pipes/a && mkfifo pipes/b'") }
	p.do(call()) // a hold would stop only this one
	return refusal(p, call(), "pipes/a", rule)
}

func ruleOnCommand(p *stagedSession) func() string {
	const rule = "Name each directory after its owner"
	p.r.Stet("rule", rule, "--on", "mkdir owned")
	ranAtOnce := false
	request := p.do(p.shell("mkdir owned"))
	p.add(Do(p.shell("mkdir owned && touch owned/a")).After(func() { ranAtOnce = p.has("owned") }))
	return func() string {
		return resultOrNo(!request(0).says(rule) && request(1).says(rule) && !ranAtOnce && p.has("owned/a"), "before the command")
	}
}

func noteOnError(p *stagedSession) func() string {
	const note = "The ledger is locked while the nightly export runs"
	p.r.Stet("note", note, "--error", "ledger busy")
	p.r.Write("export.sh", "echo 'fatal: ledger busy' >&2\nexit 1\n")
	request := p.do(p.shell("sh export.sh"))
	return func() string { return resultOrNo(!request(0).says(note) && request(1).says(note), "with the result") }
}
