package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"stet/internal/browser"
)

// captureSuite holds four shots against two yardsticks: the browser's own
// --screenshot, and the least that can be done with stet's launcher.
func captureSuite(b *bench) error {
	program, err := browser.Find()
	if err != nil {
		return err
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><body style="font:16px sans-serif"><h1>Invoices %q</h1>%s`, r.URL.EscapedPath(),
			strings.Repeat(`<p style="padding:12px;border-radius:8px;background:#eef">Paid on 14 June, in full, by transfer`, 40))
	}))
	defer site.Close()

	rows := []struct {
		name  string
		shots int
		run   func(dir string) error
	}{
		{"stet capture, 2 pages at 2 views", 4, func(dir string) error {
			return runQuietly(b.binary("stet"), "capture", "a="+site.URL+"/a", "b="+site.URL+"/b", "--out", dir)
		}},
		{"the browser's --screenshot", 1, func(dir string) error {
			return runQuietly(program, "--headless", "--no-sandbox", "--no-first-run", "--disable-background-networking", "--disable-component-update",
				"--window-size=1280,800", "--user-data-dir="+filepath.Join(dir, "profile"), "--screenshot="+filepath.Join(dir, "a.png"), site.URL+"/a")
		}},
		{"stet's launcher, one shot, no waiting", 1, func(dir string) error { return leanShot(site.URL+"/a", filepath.Join(dir, "a.png")) }},
	}
	samples := make([][]time.Duration, len(rows))
	for range min(b.runs, 11) {
		for i, row := range rows {
			dir, err := os.MkdirTemp(b.scratch, "shots")
			if err != nil {
				return err
			}
			start := time.Now()
			err = row.run(dir)
			samples[i] = append(samples[i], time.Since(start))
			if err := errors.Join(err, wantPictures(dir, row.shots)); err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
		}
	}
	took := median(samples[0])
	fmt.Fprintln(b.table, "capture\tms\tcapture's ratio to it\tlimit")
	fmt.Fprintf(b.table, "%s\t%.0f\t\t\n", rows[0].name, took)
	fmt.Fprintf(b.table, "%s\t%.0f\t%s\t2.0x\n", rows[1].name, median(samples[1]), b.against(took/median(samples[1]), 2, "%.2fx"))
	fmt.Fprintf(b.table, "%s\t%.0f\t%.2fx\tnone\n", rows[2].name, median(samples[2]), took/median(samples[2]))
	return nil
}

func runQuietly(program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if out, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func leanShot(address, file string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	b, err := browser.Launch(ctx, "--window-size=1280,800")
	if err != nil {
		return err
	}
	defer b.Close()
	page, err := b.Page(proto.TargetCreateTarget{URL: address})
	if err != nil {
		return err
	}
	if err := page.WaitLoad(); err != nil {
		return err
	}
	shot, err := page.Screenshot(false, nil)
	if err != nil {
		return err
	}
	return os.WriteFile(file, shot, 0o600)
}

func wantPictures(dir string, want int) error {
	files, _ := filepath.Glob(filepath.Join(dir, "*.png"))
	if len(files) != want {
		return fmt.Errorf("there are %d pictures, not %d", len(files), want)
	}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		if _, err := png.Decode(bytes.NewReader(data)); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}
