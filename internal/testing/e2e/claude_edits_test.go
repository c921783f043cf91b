package e2e

import (
	"strconv"
	"strings"
	"testing"

	"stet/internal/edits"
	"stet/internal/shell"
)

func TestClaudeEditsAsStetForesees(t *testing.T) {
	t.Parallel()
	cases := []struct {
		text string
		shell.Edit
	}{
		{"say “hi” it’s\nend\n", shell.Edit{Old: `say "hi" it's`, New: `"yo" don't ('x') a="b"`}},
		{"say “hi” and “hi”\n", shell.Edit{Old: `"hi"`, New: `"it's"`, All: true}},
		{"say \"hi\"\n", shell.Edit{Old: "say “hi”", New: "say “yo”"}},
		{"a x\nb\n", shell.Edit{Old: " x"}},
		{"a x\nb x c\n", shell.Edit{Old: " x", All: true}},
		{"  \n", shell.Edit{New: "new"}},
		{"one\r\ntwo\r\n", shell.Edit{Old: "one\ntwo", New: "$& $1\nthree"}},
	}
	files := map[string]string{}
	for i, c := range cases {
		files[strconv.Itoa(i)] = c.text
	}
	r := NewRepo(t, files)
	var calls []Call
	for i, c := range cases {
		calls = append(calls, Call{"Edit", object{"file_path": r.Path(strconv.Itoa(i)), "old_string": c.Old, "new_string": c.New, "replace_all": c.All}})
	}
	Claude{Steps: []Step{Do(calls...)}}.Run(r)
	for i, c := range cases {
		foreseen, _ := edits.Claude(c.text, []shell.Edit{c.Edit})
		if written := strings.ReplaceAll(r.Read(strconv.Itoa(i)), "\r\n", "\n"); written != foreseen {
			t.Errorf("of %q the client made %q, and stet foresaw %q", c.text, written, foreseen)
		}
	}
}

func TestClaudeIsHeldToACheckInANotebook(t *testing.T) {
	r := newShop(t)
	r.Stet("rule", "Log through the logger", "--forbid", `^print\("`)
	r.Write("n.ipynb", `{"cells":[{"cell_type":"code","source":["x = 1"],"metadata":{},"outputs":[]}],"metadata":{},"nbformat":4,"nbformat_minor":2}`)
	edit := func(source string) Step {
		return Do(Call{"NotebookEdit", object{"notebook_path": r.Path("n.ipynb"), "cell_id": "cell-0", "new_source": source}})
	}
	s := Claude{Steps: []Step{Do(Read(r.Path("n.ipynb"))), edit("x = 2\nprint(\"x\")"), edit("x = 3")}}.Run(r)
	s.Main.WantDenied(t, 1, "Log through the logger", `print("x")`)
	s.Main.WantDone(t, 2)
}
