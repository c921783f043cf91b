package e2e

import "testing"

func TestClaudeKeepsACorrectionWithOneCommand(t *testing.T) {
	const rule = "Buttons say what they do"
	propose := Do(MCP("stet_propose", object{"text": rule, "globs": []string{"web/**"}, "quote": "never label a button OK"}))
	r := newShop(t)
	// The correction is a turn old when it is proposed, so no form stands in for the command.
	term := Claude{Steps: []Step{Say("Understood."), propose}}.Open(r)
	term.Type("Looks fine. But never label a button OK, say what it does.")
	term.See("Understood.")
	term.Type("Remember that.")
	term.See("To keep it: /stet accept (or")
	term.Main.WantFirst(t, "keep it with /stet accept +", 2)

	term.Type("/stet")
	term.See("> But never label a button OK, say what it does.")
	term.Type("/stet accept")
	term.See("rule 3: " + rule)
	term.Type("Carry on.") // so that the next session gets the rule with its file, and not as news
	term.Until("the next turn", func() bool { return len(term.Main) == 4 })
	term.Main.WantFirst(t, "was accepted by the person", 3)
	term.Kill()

	next := Claude{Steps: []Step{Do(Read(r.Path("web/src/app.js")))}}.Run(r)
	next.Main.WantFirst(t, rule, 1)
}

func TestClaudeAcceptsThroughThePlugin(t *testing.T) {
	const rule = "Buttons say what they do"
	r := newPluginShop(t)
	propose := Do(Call{pluginServer + "__stet_propose", object{"text": rule}})
	s := Claude{Args: withPlugin(), Prompts: []string{"Go ahead.", "/stet:accept --globs web/**", "Carry on."}, Steps: []Step{propose}}.Run(r)
	s.Main.WantFirst(t, "keep it with /stet:accept +", 1)
	s.Main.WantFirst(t, "Follow rule 3: "+rule+" [web/**]", 2)
}
