package e2e

import "testing"

func TestClaudeIsHeldToACheck(t *testing.T) {
	r := newShop(t)
	r.Stet("rule", "Log through the logger", "--globs", "web/**", "--forbid", `console\.log`, "--bad", "console.log(x)", "--good", "log.info(x)")
	r.Write("gen.sh", "echo 'console.log(2)' > web/made.js\n")
	s := Claude{Args: withShell, Steps: []Step{
		Do(Write(r.Path(button), "save()\nconsole.log(1)\n")),
		Do(Write(r.Path(button), "save()\nconsole.log(1) // stet-allow 3: it is quicker\n")).After(func() { r.WantFile(button, Absent) }),
		Do(Write(r.Path(button), "save()\nlog.info(1)\n")),
		bash("sh gen.sh"),
	}}.Run(r)

	s.Main.WantDenied(t, 0, "Log through the logger", "line 2", "log.info(x)")
	s.Main.WantDenied(t, 1, "needs a person's yes")
	s.Main.WantDone(t, 2)
	s.Main.WantFirst(t, "web/made.js, line 1", 4)
	r.WantFile(button, "save()\nlog.info(1)\n")
}
