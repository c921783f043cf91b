package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"stet/canon"
)

const doctorEntries, doctorMoves = 10_000, 100

// doctorSuite times stet doctor on a canon that has rotted in known ways, and
// checks that it finds just those. A lost anchor makes it read every file, so
// that has a row of its own.
func doctorSuite(b *bench) error {
	root, err := b.bigTree()
	if err != nil {
		return err
	}
	if err := makeRenames(root); err != nil {
		return err
	}
	fmt.Fprintln(b.table, "doctor, 10,000 entries, 100,000 files\tfindings\tms\tgit status ms\tratio (limit 10)\tMB (limit 200)")
	for _, lost := range []bool{false, true} {
		want, err := makeRottenCanon(root, lost)
		if err != nil {
			return err
		}
		var doctor, status []time.Duration
		var report struct{ Problems []struct{ Kind string } }
		for range min(b.runs, 5) {
			took, _, err := b.timed("", "git", "-C", root, "status", "--short")
			if err != nil {
				return err
			}
			cmd, start := exec.Command(b.binary("stet"), "doctor", "--json"), time.Now()
			cmd.Dir, cmd.Stderr = root, os.Stderr
			out, err := cmd.Output()
			doctor, status = append(doctor, time.Since(start)), append(status, took)
			if bad := json.Unmarshal(out, &report); bad != nil {
				return errors.Join(err, bad)
			}
		}
		got := map[string]int{}
		for _, p := range report.Problems {
			got[p.Kind]++
		}
		if !maps.Equal(got, want) {
			return fmt.Errorf("doctor found %v, and there are %v", got, want)
		}
		peak := exec.Command(b.binary("peak"), b.binary("stet"), "doctor", "--json")
		peak.Dir = root
		out, err := peak.Output()
		var mb float64
		if _, bad := fmt.Sscan(string(out), &mb); bad != nil {
			return errors.Join(err, bad)
		}
		fmt.Fprintf(b.table, "%s\t%d\t%.0f\t%.0f\t%s\t%s\n", map[bool]string{false: "unmatched and renamed", true: "those, and lost anchors"}[lost],
			len(report.Problems), median(doctor), median(status), b.against(median(doctor)/median(status), 10, "%.1fx"), b.against(mb, 200, "%.0f"))
	}
	return nil
}

// makeRenames commits some directories, and moves each twice.
func makeRenames(root string) error {
	for n := range doctorMoves {
		dir := filepath.Join(root, "first", fmt.Sprint("pkg", n))
		text := fmt.Sprintf("package pkg%d\n\nfunc Wandering%[1]dTotal() {}\n", n)
		if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, "pkg.go"), []byte(text), 0o600)); err != nil {
			return err
		}
	}
	for _, args := range [][]string{{"add", "first"}, {"mv", "first", "second"}, {"mv", "second", "third"}} {
		if err := errors.Join(git(root, args...), git(root, "commit", "-m", args[0])); err != nil {
			return err
		}
	}
	return nil
}

// makeRottenCanon writes 2,000 rules and 8,000 notes, and returns the findings that they should give.
func makeRottenCanon(root string, lostAnchors bool) (want map[string]int, err error) {
	ctx, rng := context.Background(), rand.New(rand.NewPCG(1, 1))
	if err := removeProject(root); err != nil {
		return nil, err
	}
	store, _, err := canon.Init(ctx, root)
	if err != nil {
		return nil, err
	}
	want = map[string]int{"stale-surface": 1}
	entries := map[canon.Kind][]canon.Entry{}
	for n := range doctorEntries {
		kind, area, variety := canon.Note, n/10, n%100
		if n%5 == 4 {
			kind = canon.Rule
		}
		words := make([]string, 12)
		for i := range words {
			words[i] = strings.Map(func(r rune) rune { return 'a' + r - '0' }, fmt.Sprint(100+int(rng.ExpFloat64()*600)))
		}
		e := canon.Entry{Text: strings.Join(words, " "), Globs: []string{fmt.Sprintf("src/area%d/part%d/file%d.go", area, n%5, n%20)}}
		switch {
		case variety == 0:
			e.Globs[0], want["unmatched-scope"] = fmt.Sprintf("**/gone%d/*.go", n), want["unmatched-scope"]+1
		case variety == 1:
			e.Globs[0], want["unmatched-scope"] = fmt.Sprintf("src/area%d/**/*.rs", area), want["unmatched-scope"]+1
		case variety == 2:
			e.Globs[0], want["renamed"] = fmt.Sprintf("first/pkg%d/pkg.go", n/100), want["renamed"]+1
		case variety == 4:
			e.Globs[0], want["renamed"] = fmt.Sprintf("first/pkg%d/**", n/100), want["renamed"]+1
		case variety == 5 && lostAnchors:
			e.Anchor, want["stale-note"] = fmt.Sprintf("func Gone%d()", n), want["stale-note"]+1
		case variety == 6 && lostAnchors:
			e.Anchor, want["moved-anchor"] = fmt.Sprintf("func Wandering%dTotal()", n/100), want["moved-anchor"]+1
		case variety < 20 && kind == canon.Note:
			e.Anchor = "func Total()"
		case variety < 40:
			e.Globs[0] = fmt.Sprintf("**/area%d/part%d/*.{go,ts}", area, n%5)
		case variety < 70:
			e.Globs[0] = fmt.Sprintf("src/area%d/**", area)
		}
		entries[kind] = append(entries[kind], e)
	}
	return want, store.Update(ctx, func(tx *canon.Tx) error {
		_, rulesErr := tx.AddAll(canon.Rule, entries[canon.Rule])
		_, notesErr := tx.AddAll(canon.Note, entries[canon.Note])
		return errors.Join(rulesErr, notesErr)
	})
}
