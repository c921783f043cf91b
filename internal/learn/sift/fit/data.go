package main

import (
	"context"
	_ "embed" // for the sentences
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/learn/history"
	"stet/internal/learn/moments"
)

// sentences has a label, "wish" or "other", and a sentence on each line.
//
//go:embed sentences.tsv
var sentences string

// A project is one person's or team's labelled turns.
type project struct {
	name     string
	turns    []history.Turn
	wishes   []bool
	enriched []bool // the turn was picked for being a wish
}

func (p *project) add(t history.Turn, label string, enriched bool) {
	p.turns = append(p.turns, t)
	p.wishes = append(p.wishes, label == "preference")
	p.enriched = append(p.enriched, enriched)
}

// readTable returns the rows of a file with tabs, by the names in its first line.
func readTable(path string) (rows []map[string]string, err error) {
	data, err := os.ReadFile(path)
	var names []string
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if names == nil {
			names = fields
			continue
		}
		row := map[string]string{}
		for i, field := range fields[:min(len(fields), len(names))] {
			row[names[i]] = field
		}
		rows = append(rows, row)
	}
	return rows, err
}

// readProjects reads a folder's labels.tsv, with either turns.tsv or the transcripts that it names. Turns with no label are dropped.
func readProjects(dir string) (projects []project, err error) {
	labels, err := readTable(filepath.Join(dir, "labels.tsv"))
	if err != nil {
		return nil, err
	}
	rows, err := readTable(filepath.Join(dir, "turns.tsv"))
	if os.IsNotExist(err) {
		return readTranscripts(dir, labels)
	}
	byID := map[string]string{}
	for _, row := range labels {
		byID[row["id"]] = row["label"]
	}
	for _, row := range rows {
		if byID[row["id"]] == "" {
			continue
		}
		i := slices.IndexFunc(projects, func(p project) bool { return p.name == row["source"] })
		if i < 0 {
			i = len(projects)
			projects = append(projects, project{name: row["source"]})
		}
		text := strings.NewReplacer(`\n`, "\n", `\\`, `\`).Replace(row["text"])
		projects[i].add(history.Turn{Text: text, Session: row["conversation"], Channel: history.Typed}, byID[row["id"]], row["enriched"] == "1")
	}
	return projects, err
}

func readTranscripts(dir string, labels []map[string]string) ([]project, error) {
	store, err := moments.Open(context.Background(), filepath.Join(dir, "no store"), dir, moments.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	key := func(file, id string) string {
		if strings.HasPrefix(id, "line:") {
			return filepath.Base(file) + id
		}
		return id
	}
	byKey := map[string]string{}
	for _, row := range labels {
		byKey[key(row["file"], row["uuid"])] = row["label"]
	}
	turns, err := store.Turns()
	p := project{name: filepath.Base(dir)}
	for _, t := range turns {
		if label := byKey[key(t.Session, t.ID)]; label != "" {
			p.add(t, label, false)
		}
	}
	return []project{p}, err
}
