package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"stet/canon"
	"stet/internal/browser"
)

// judgeSteps are one round at the page, which leaves the queue as it was. Each
// is timed in the page, from its action until its result has been painted.
var judgeSteps = []struct {
	name           string
	limit          float64
	action, result string
}{
	{"load", 2, ``, `$(".verdict")`},
	{"next question", 2, `$(".stage").id = "old"; $("#old").focus(); press("]")`, `$(".stage:not(#old)")`},
	{"list the queue", 3, `press("q")`, `$("#queue[open] li")`}, // it paints a boxful of rows, against two
	{"verdict to reveal", 2, `$("#queue").close(); press("a"); $(".reason").value = "Name the action on each button"; $(".verdict").requestSubmit()`, `$(".reveal")`},
	{"rule to next question", 2, `$(".wording").requestSubmit()`, `$(".verdict")`},
	{"undo", 2, `$(".stage").id = "old"; press("z", true)`, `$(".stage:not(#old)")`},
}

const judgeStep = `async () => {
	const $ = (selector) => document.querySelector(selector);
	const press = (key, ctrlKey) => dispatchEvent(new KeyboardEvent("keydown", {key, ctrlKey}));
	const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
	const start = %t ? 0 : (await frame(), performance.now());
	%s;
	while (!%s) {
		if (performance.now() - start > 20000) throw new Error("nothing came of it");
		await frame();
	}
	await frame();
	return performance.now() - start;
}`

func judgeSuite(b *bench) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	chrome, err := browser.Launch(ctx)
	if errors.Is(err, browser.ErrNotFound) && os.Getenv("CI") == "" {
		fmt.Println("judge: not measured:", err)
		return nil
	} else if err != nil {
		return err
	}
	defer chrome.Close()
	page, err := chrome.Context(ctx).Page(proto.TargetCreateTarget{})
	if err != nil {
		return err
	}

	var urls [2]string
	for i, queued := range []int{2, 200} {
		var stop func()
		if urls[i], stop, err = b.serveQueue(queued); err != nil {
			return err
		}
		defer stop()
	}
	samples := make([][2][]time.Duration, len(judgeSteps))
	for range max(3, b.runs/20) {
		for i, url := range urls {
			took, err := judgeRound(page, url)
			if err != nil {
				return err
			}
			for step := range took {
				samples[step][i] = append(samples[step][i], took[step])
			}
		}
	}
	fmt.Fprintln(b.table, "judge page\t200 queued ms\t2 queued ms\tratio\tlimit")
	for i, step := range judgeSteps {
		few, many := median(samples[i][0]), median(samples[i][1])
		fmt.Fprintf(b.table, "%s\t%.0f\t%.0f\t%s\t%.0fx\n", step.name, many, few, b.against(many/few, step.limit, "%.2fx"), step.limit)
	}
	return b.searchRows(page)
}

func judgeRound(page *rod.Page, url string) (took []time.Duration, err error) {
	if err := page.Navigate(url); err != nil {
		return nil, err
	}
	for _, step := range judgeSteps {
		ms, err := page.Eval(fmt.Sprintf(judgeStep, step.action == "", step.action, step.result))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.name, err)
		}
		took = append(took, time.Duration(ms.Value.Num()*float64(time.Millisecond)))
	}
	return took, nil
}

// serveQueue starts a judge on a project with n open questions.
func (b *bench) serveQueue(n int) (url string, stop func(), err error) {
	home := filepath.Join(b.scratch, fmt.Sprint("judge", n))
	store, _, err := canon.Init(context.Background(), filepath.Join(home, "project"))
	if err != nil {
		return "", nil, err
	}
	for i := range n {
		it := &canon.Item{
			ID: fmt.Sprint("q", i), Question: fmt.Sprintf("Which shape should function %d have?", i),
			Globs: []string{fmt.Sprintf("src/area%d/**", i)}, Map: map[string]string{"A": "one", "B": "the other"},
		}
		for _, label := range []string{"A", "B"} {
			code := strings.Repeat("total := add"+label+"(total, row.cents) // in cents\n", 30)
			it.Variants = append(it.Variants, canon.Variant{Label: label, Blocks: []canon.Block{{Kind: "code", Lang: "go", Text: code}}})
		}
		stage, err := store.Stage()
		if err == nil {
			err = store.Update(context.Background(), func(tx *canon.Tx) error { return tx.Enqueue(it, stage) })
		}
		if err != nil {
			return "", nil, err
		}
	}

	return b.serve(home, store.Root())
}

// serve starts a judge on a project.
func (b *bench) serve(home, root string) (url string, stop func(), err error) {
	cmd := exec.Command(b.binary("stet"), "serve", "--no-open", "--port", "0")
	cmd.Dir, cmd.Env = root, []string{"STET_NO_OPEN=1", "HOME=" + home, "LocalAppData=" + home}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	if url, err = bufio.NewReader(out).ReadString('\n'); err != nil {
		stop()
		return "", nil, fmt.Errorf("stet serve printed no address: %w", err)
	}
	return strings.TrimSpace(url), stop, nil
}
