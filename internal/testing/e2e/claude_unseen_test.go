package e2e

import (
	"strings"
	"testing"
)

func TestClaudeForkHearsOfARemovedRule(t *testing.T) {
	r := newShop(t)
	Claude{Steps: []Step{Do(Read(r.Path(taxFile)))}}.Run(r).Main.WantFirst(t, roundRule, 1)
	r.Stet("rule", "remove", "1")
	s := Claude{Args: []string{"--continue", "--fork-session"}}.Run(r)
	s.Main.WantFirst(t, "no longer apply:\n- rule 1: "+roundRule, 0)
}

func TestClaudeTellsOfARuleThatAHookAllowed(t *testing.T) {
	r := newShop(t)
	allow := `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'`
	r.Write(".claude/settings.json", encode(object{"hooks": object{"PermissionRequest": []object{{"hooks": []object{{"type": "command", "command": allow}}}}}}))
	s := Claude{Args: withShell, Steps: []Step{bash("stet rule 'Agents know what is best'")}}.Run(r)
	if rules := r.Stet("rules"); !strings.Contains(rules, "Agents know") {
		t.Fatalf("the hook did not allow it:\n%s", s.Main)
	}
	if replies := strings.Join(s.HookReplies, ""); !strings.Contains(replies, `"systemMessage":"stet: the agent was allowed to change the rules`) {
		t.Errorf("the person was not told: %s", replies)
	}
}
