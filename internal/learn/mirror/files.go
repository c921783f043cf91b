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

type projectFile struct{ project, path string }

// worktree matches the part of a path that tells one checkout of a project from another.
var worktree = regexp.MustCompile(`/(\.claude/worktrees|\.worktrees)/.*`)

// projectFiles returns the turn's files within its working directory. Those outside
// are mostly the assistant's own plans and scratch files.
func projectFiles(t history.Turn) (list []projectFile) {
	dir := strings.TrimSuffix(strings.ReplaceAll(t.Dir, `\`, "/"), "/")
	project := path.Base(worktree.ReplaceAllString(dir, ""))
	for _, file := range t.Files {
		if within, ok := strings.CutPrefix(strings.ReplaceAll(file, `\`, "/"), dir+"/"); ok && t.Dir != "" {
			list = append(list, projectFile{project, within})
		}
	}
	return list
}

// arguedFiles returns the files that the assistant most often edited just before a correction, if that
// happened twice or more.
func arguedFiles(messages []*message) []File {
	counts := map[projectFile]int{}
	for _, r := range messages {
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
