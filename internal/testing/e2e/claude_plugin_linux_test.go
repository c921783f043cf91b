package e2e

import (
	"path/filepath"
	"testing"
)

func TestClaudePluginWakesOnce(t *testing.T) {
	for name, server := range map[string]string{"alone": pluginServer, "with settings": "mcp__stet"} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			if server == pluginServer {
				r.Stet("claude", "remove")
			}
			term := Claude{Args: withPlugin(), Steps: []Step{Do(Call{server + "__stet_ask", askButton.Calls[0].Input})}}.Open(r)
			term.Type("Label the button.")
			term.Until("one waker", func() bool {
				waiting, _ := filepath.Glob(r.Path(".stet/sessions/*.wake"))
				return len(waiting) == 1 && countWakeProcesses(r) == 1
			})
			r.Stet("decide", buttonID, "A", "--because", reason, "--no-rule")
			term.Until("a turn that nobody typed", func() bool { return len(term.Main) == 3 })
			term.See("stet: a question was settled")
			term.Until("the waker's end", func() bool { return countWakeProcesses(r) == 0 })
			term.Type("Carry on.")
			term.Until("the next turn", func() bool { return len(term.Main) == 4 })
			term.Main.WantFirst(t, "Carry on.", 3)
			term.Main.WantCount(t, reason, 3, 1)
		})
	}
}

func TestClaudePluginShowsThatStetIsMissing(t *testing.T) {
	r := newPluginShop(t)
	r.OffPath = true
	term := Claude{Args: withPlugin()}.Open(r)
	term.See(notInstalled)
	term.See("make install")
}

func TestClaudePluginJoinsAProjectThatStartsLater(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, nil)
	term := Claude{Args: withPlugin()}.Open(r)
	turn := func() Request {
		n := len(term.Main)
		term.Type("Go ahead.")
		term.Until("a turn", func() bool { return len(term.Main) > n })
		term.See("Done.")
		return term.Main[n]
	}
	if tools := stetTools(turn()); len(tools) > 0 {
		t.Fatalf("with no project, the tools are %q", tools)
	}
	r.Stet("init")
	r.Stet("sync", "--remove")
	term.Until("the tools", func() bool { return len(stetTools(turn())) > 0 })
	term.Main.WantCount(t, brief, len(term.Main)-1, 1)
}

func TestClaudeShowsThatATeammateLacksStet(t *testing.T) {
	r := newShop(t, "--project").Clone()
	r.OffPath = true
	term := Claude{}.Open(r)
	term.See("stet-hook is missing")
}
