// Package demo makes a small project with questions waiting, to try the judge on.
//
// Call [Create]. The project is Slackwater, a made-up tide planner. Its rules,
// notes and questions go through package ops, so they pass the same checks as
// anyone's, and making them needs no browser and no network.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"stet/internal/git"
	"stet/internal/ops"
)

// The screenshots are of the pages in mockups, with the Inter font installed.
// Shrink them only losslessly (optipng), or the difference overlay fills with noise.
//
//go:generate go run stet/cmd/stet capture curve=mockups/curve.html dial=mockups/dial.html --views desktop:1280x800,phone:390x844 --out material/shots

//go:embed project material
var files embed.FS

// Create fills dir, which must be empty or absent, with a project that has
// source files, rules, notes, one verdict and seven open questions. It is a
// git repository if git is installed. After a failure dir may be partly filled.
func Create(ctx context.Context, dir string) error {
	// The only warnings are notices, such as that AGENTS.md was made, which
	// someone who asked for a whole project does not need.
	return create(ctx, dir, func(string) {})
}

func create(ctx context.Context, dir string, warn func(string)) error {
	if entries, err := os.ReadDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and the demo needs a directory of its own", dir)
	}
	if err := unpack("project", dir); err != nil {
		return err
	}
	if err := gitInit(ctx, dir); err != nil {
		return err
	}
	p, err := ops.Open(dir, warn)
	if err != nil {
		return err
	}
	if _, _, err := p.Init(ctx); err != nil {
		return err
	}
	if err := addHistory(ctx, p); err != nil {
		return err
	}
	return askAll(ctx, p)
}

func unpack(name, dir string) error {
	tree, err := fs.Sub(files, name)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, tree)
}

func gitInit(ctx context.Context, dir string) error {
	if _, err := (git.Call{Dir: dir, OnlyDir: true}).Run(ctx, "init", "--quiet"); err != nil && !errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("git init in %s: %w", dir, err)
	}
	return nil
}
