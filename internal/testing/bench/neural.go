package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"stet/internal/learn/neural"
)

//go:embed reference.py
var referenceScript string

// neuralSuite times a cold build with the sentence model against what onnxruntime
// takes to embed the same moments, not counting its start or its loading of the model.
func neuralSuite(b *bench) error {
	model, _ := filepath.Abs(filepath.Join(".tools", "model"))
	python, _ := filepath.Abs(filepath.Join(".tools", "reference", "bin", "python"))
	for _, needed := range []string{model, python} {
		if _, err := os.Stat(needed); err != nil {
			return fmt.Errorf("%w; run: make model reference", err)
		}
	}
	home, from := filepath.Join(b.scratch, "neural-home"), filepath.Join(b.scratch, "neural-moments")
	b.env, b.dir = []string{"HOME=" + home, "STET_HOME=" + home, neural.DirVariable + "=" + model}, b.scratch
	defer func() { b.env, b.dir = nil, "" }()
	if err := writeHistory(from, b.moments, 0); err != nil {
		return err
	}
	texts, err := distinctTurns(from)
	if err != nil {
		return err
	}
	reference, err := b.timeReference(python, model, texts)
	if err != nil {
		return fmt.Errorf("onnxruntime: %w", err)
	}

	argv := []string{b.binary("stet"), "learn", "--neural", "--from", from, "--brain", "none"}
	cold, out, err := b.timed("", argv...)
	if err != nil || !strings.Contains(out, fmt.Sprint(b.moments, " moments")) {
		return fmt.Errorf("unexpected output %.300q: %w", out, err)
	}
	warm, _, err := b.timed("", argv...)
	if err := errors.Join(err, os.RemoveAll(home)); err != nil {
		return err
	}
	peak, err := b.peak("", argv...)
	fmt.Fprintf(b.table, "stet learn --neural\tseconds\tratio\tlimit\tMB (limit 1000)\n")
	fmt.Fprintf(b.table, "onnxruntime, %d distinct texts\t%.1f\t\t\t\n", len(texts), reference)
	fmt.Fprintf(b.table, "cold, %d moments\t%.1f\t%s\t4x\t%s\n",
		b.moments, cold.Seconds(), b.against(cold.Seconds()/reference, 4, "%.1fx"), b.against(peak, 1000, "%.0f"))
	fmt.Fprintf(b.table, "nothing new, against cold\t%.1f\t%s\t0.1x\t\n", warm.Seconds(), b.against(warm.Seconds()/cold.Seconds(), 0.1, "%.3fx"))
	return err
}

// timeReference returns onnxruntime's seconds, having checked that it does the work that stet does.
func (b *bench) timeReference(python, dir string, texts []string) (float64, error) {
	input, _ := json.Marshal(texts) // strings always encode
	_, out, err := b.timed(string(input), python, "-c", referenceScript, dir, fmt.Sprint(runtime.NumCPU()))
	if err != nil {
		return 0, err
	}
	var result struct {
		Seconds float64
		Vector  []float32
	}
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		return 0, err
	}
	model, err := neural.Open(dir)
	if err != nil {
		return 0, err
	}
	defer model.Close()
	own, err := model.Embed(context.Background(), texts[:1], nil)
	if err != nil {
		return 0, err
	}
	if !slices.EqualFunc(own[0], result.Vector, func(x, y float32) bool { return max(x-y, y-x) < 1e-3 }) {
		return 0, fmt.Errorf("its vector for %q is not stet's", texts[0])
	}
	return result.Seconds, nil
}

// distinctTurns returns what was typed in a history that writeHistory made with no padding.
func distinctTurns(dir string) ([]string, error) {
	sessions, _ := filepath.Glob(filepath.Join(dir, "*", "*.jsonl")) // the pattern is valid
	var texts []string
	for _, session := range sessions {
		data, err := os.ReadFile(session)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var record struct{ Message struct{ Content any } }
			if err := json.Unmarshal(line, &record); err != nil {
				return nil, err
			}
			if text, typed := record.Message.Content.(string); typed {
				texts = append(texts, text)
			}
		}
	}
	if len(texts) == 0 {
		return nil, errors.New("-moments must be at least 1")
	}
	slices.Sort(texts)
	return slices.Compact(texts), nil
}
