package e2e

import "testing"

func TestClaudeForkHearsOfARemovedRule(t *testing.T) {
	r := newShop(t)
	Claude{Steps: []Step{Do(Read(r.Path(taxFile)))}}.Run(r).Main.WantFirst(t, roundRule, 1)
	r.Stet("rule", "remove", "1")
	s := Claude{Args: []string{"--continue", "--fork-session"}}.Run(r)
	s.Main.WantFirst(t, "no longer apply:\n- rule 1: "+roundRule, 0)
}
