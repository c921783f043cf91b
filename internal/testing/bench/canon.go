package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"stet/canon"
)

// A shape is a kind of canon.
type shape string

const (
	ownFormat      shape = "own"
	originalFormat shape = "original"
	withFence      shape = "a code fence"
	anyDepth       shape = "**/ globs"
	allChecks      shape = "all checks"
	noPacks        shape = "no packs"
	withPacks      shape = "5 packs, personal"
	noProject      shape = "no project"
	withCommands   shape = "50 command rules"
)

// makeCanon writes a project whose entries are half rules and half notes, with
// five of each for an area, and ten unscoped rules. A fifth of the
// notes have anchors. One question is open.
func makeCanon(root string, entries int, form shape) error {
	if form == noProject {
		return os.MkdirAll(filepath.Join(root, ".git"), 0o777)
	}
	original := form == originalFormat
	store, _, err := canon.Init(context.Background(), root)
	if err != nil {
		return err
	}
	for _, kind := range []canon.Kind{canon.Rule, canon.Note} {
		var text strings.Builder
		for n := 1; n <= entries/2; n++ {
			area := n % (entries / 10)
			globs := [][]string{
				{fmt.Sprintf("src/area%d/**", area)},
				{fmt.Sprintf("src/area%d/file.go", area)},
				{fmt.Sprintf("src/area%d/**/*.go", area), fmt.Sprintf("test/area%d", area)},
				{fmt.Sprintf("src/area%d/*.{go,proto}", area)},
				{fmt.Sprintf("**/*.ext%d", area)},
			}[(n-1)/(entries/10)]
			for i, g := range globs {
				if form == anyDepth {
					globs[i] = "**/" + g[strings.IndexByte(g, '/')+1:]
				}
			}
			source := "Learned 2026-03-14."
			if kind == canon.Rule {
				source = "Earned from a correction, 2026-03-14."
			}
			heading := fmt.Sprintf("## %d — Totals in area %d are cached for a minute, so clear the cache before test %d", n, area, n)
			if kind == canon.Rule && n > entries/2-10 {
				globs = nil
			}
			text.WriteString(entryText(heading, source, globs, n, original))
			if form == withFence && n == 1 {
				text.WriteString("\n```go\ncache.Clear()\n```\n")
			}
			if form == allChecks && kind == canon.Rule && globs != nil {
				fmt.Fprintf(&text, "\nForbid: `legacy%d\\(` <!-- id:b%05[1]d -->\n", n)
			}
			if kind == canon.Note && !original && strings.HasSuffix(globs[0], "file.go") {
				fmt.Fprintf(&text, "\nAnchor: `func total%d(cart Cart)` <!-- id:b%05d -->\n", area, n)
			}
		}
		for i := 0; form == withCommands && kind == canon.Rule && i < 50; i++ {
			n, program := entries/2+1+i, []string{"git", "npm", "docker", "kubectl", "terraform"}[i%5]
			text.WriteString(entryText(fmt.Sprintf("## %d — Ask before task %d", n, i), "Earned from a correction, 2026-03-14.", nil, n, false))
			fmt.Fprintf(&text, "\n%s: `%s task%d --force|-f` <!-- id:b%05d -->\n", []string{"Forbid-command", "On"}[i%2], program, i, n)
		}
		if err := appendFile(store.File(kind), text.String()); err != nil {
			return err
		}
	}
	for i := 0; form == withPacks && i < 5; i++ {
		name := fmt.Sprint("pack", i)
		if err := writeSource(filepath.Join(store.Dir(), "packs", name), name); err != nil {
			return err
		}
	}
	for _, dir := range []string{".git", "src/area1", "src/area2", "src/area3", "docs", "claimed"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o777); err != nil {
			return err
		}
	}
	for area, dir := range []string{"claimed", "src/area1", "src/area2", "src/area3"} {
		code := strings.Repeat("\tsum += line.Price * line.Count\n", 200) + fmt.Sprintf("func total%d(cart Cart) {}\n", area)
		if err := os.WriteFile(filepath.Join(root, dir, "file.go"), []byte(code), 0o600); err != nil {
			return err
		}
	}
	return claim(store, "claimed/**")
}

func claim(store *canon.Store, glob string) error {
	stage, err := store.Stage()
	if err != nil {
		return err
	}
	return store.Update(context.Background(), func(tx *canon.Tx) error {
		return tx.Enqueue(&canon.Item{ID: "open", Question: "Which?", Globs: []string{glob}, Variants: []canon.Variant{{Label: "A"}}}, stage)
	})
}

func entryText(heading, source string, globs []string, n int, original bool) string {
	quote, marker := "`", fmt.Sprintf(" <!-- id:b%05d -->", n)
	if original {
		quote, marker = "", ""
	}
	if len(globs) > 0 {
		source += " Globs: " + quote + strings.Join(globs, quote+", "+quote) + quote + "."
	}
	if original {
		source = "*" + source + "*"
	}
	return "\n" + heading + marker + "\n\n" + source + marker + "\n"
}

func appendFile(path, text string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, text...), 0o600)
}
