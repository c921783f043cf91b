// Command fit makes the weights by which package sift ranks sentences, and says how well they do.
//
//	go run ./internal/learn/sift/fit [-o internal/learn/sift/weights.bin] [-show] DIR...
//
// It learns from sentences.tsv, which a model wrote and labelled without seeing any
// real history, and from the labelled projects in each DIR. Every figure is for
// a project that the weights were not fitted on. It needs the sentence model.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"stet/internal/learn/neural"
)

func main() {
	out := flag.String("o", "", "write the weights to this file")
	show := flag.Bool("show", false, "print each project's proposals")
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(flag.Args(), *out, *show); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(dirs []string, out string, show bool) error {
	var projects []project
	for _, dir := range dirs {
		found, err := readProjects(dir)
		if err != nil {
			return err
		}
		projects = append(projects, found...)
	}
	dir, ok := neural.Installed()
	if !ok {
		return errors.New("the sentence model is not here; fetch it with: stet learn --neural")
	}
	model, err := neural.Open(dir)
	if err != nil {
		return err
	}
	defer model.Close()
	e := &encoder{model: model, known: map[string][]float32{}}
	results, err := leaveOneOut(projects, e)
	if err != nil {
		return err
	}
	printResults(results, show)
	if out == "" {
		return nil
	}
	weights, err := fit(projects, e)
	if err != nil {
		return err
	}
	return os.WriteFile(out, weights.Encode(), 0o666)
}

// An encoder embeds each text once.
type encoder struct {
	model *neural.Model
	known map[string][]float32
}

func (e *encoder) ID() string { return e.model.ID() }

func (e *encoder) Embed(texts []string) ([][]float32, error) {
	var fresh []string
	for _, text := range texts {
		if _, ok := e.known[text]; !ok {
			e.known[text] = nil
			fresh = append(fresh, text)
		}
	}
	vectors, err := e.model.Embed(context.Background(), fresh, nil)
	for i, vector := range vectors {
		e.known[fresh[i]] = vector
	}
	vectors = make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = e.known[text]
	}
	return vectors, err
}
