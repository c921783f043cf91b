package mirror

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"stet/internal/learn/history"
)

const listLength = 6

// A File is one whose edits were followed by corrections.
type File struct {
	Project     string `json:"project"` // the name of the working directory
	Path        string `json:"path"`    // within it
	Corrections int    `json:"corrections"`
}

type place struct{ project, path string }

// worktree matches the part of a path that tells one checkout of a project from another.
var worktree = regexp.MustCompile(`/(\.claude/worktrees|\.worktrees)/.*`)

// places returns the turn's files within its working directory. Those outside
// are mostly the assistant's own plans and scratch files.
func places(t history.Turn) (list []place) {
	dir := strings.TrimSuffix(strings.ReplaceAll(t.Dir, `\`, "/"), "/")
	project := path.Base(worktree.ReplaceAllString(dir, ""))
	for _, file := range t.Files {
		if within, ok := strings.CutPrefix(strings.ReplaceAll(file, `\`, "/"), dir+"/"); ok && t.Dir != "" {
			list = append(list, place{project, within})
		}
	}
	return list
}

func arguedFiles(remarks []*remark) []File {
	counts := map[place]int{}
	for _, r := range remarks {
		for _, p := range r.files {
			counts[p]++
		}
	}
	files := []File{}
	for p, n := range counts {
		if n > 1 {
			files = append(files, File{p.project, p.path, n})
		}
	}
	slices.SortFunc(files, func(a, b File) int {
		return cmp.Or(b.Corrections-a.Corrections, strings.Compare(a.Path, b.Path), strings.Compare(a.Project, b.Project))
	})
	return files[:min(len(files), listLength)]
}
