package wiring

import "testing"

func TestWhichHooksAreOurs(t *testing.T) {
	for line, want := range map[string]bool{
		`stet-hook`:                            true,
		`stet-hook --client claude`:            true,
		`'/opt/my tools/stet-hook'`:            true,
		`"${STET_HOOK:-stet-hook}"`:            true,
		`stet hook pre-tool-use`:               true,
		`npx -y stet hook stop`:                true,
		`wrapper hook # stet`:                  true,
		`node "/a b/stet.js" hook user-prompt`: true,

		``:                         false,
		`echo stet-hook`:           false,
		`my-stet-hook`:             false,
		`stet status`:              false,
		`stet hook events`:         false,
		`wrapper hook stop`:        false,
		`lint && stet hook stop`:   false,
		`stet hook stop | tee log`: false,
		`$(which stet) hook stop`:  false,
	} {
		if got := (call{Command: line}).isHook(); got != want {
			t.Errorf("%s: got %t, want %t", line, got, want)
		}
	}
	for _, c := range []call{
		{Command: `C:\Program Files\stet\stet-hook.exe`, Args: []string{}},
		{Command: "stet", Args: []string{"hook", "SessionStart"}},
	} {
		if !c.isHook() {
			t.Errorf("%+v is not recognised", c)
		}
	}
}
