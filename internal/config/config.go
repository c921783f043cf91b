// Package config reads the person's own settings. A repository has none, so a
// clone can make stet run nothing.
//
// Start with [Load]. docs/guides/questions.md describes the file.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"stet/internal/plain"
	"stet/internal/profile"
	"stet/internal/safefile"
)

// Config is config.toml in [profile.ConfigDir].
type Config struct {
	Notify struct {
		Command []string `toml:"command"` // a program and its arguments
		Webhook string   `toml:"webhook"`
	} `toml:"notify"`
	Chat struct {
		NoForm bool `toml:"no_form"`
	} `toml:"chat"`
}

// File returns the path of the settings, which need not exist.
func File() string { return filepath.Join(profile.ConfigDir(), "config.toml") }

// Load reads the settings. Without a file they are all zero.
func Load() (c Config, err error) {
	if profile.ConfigDir() == "" {
		return c, nil
	}
	path := File()
	data, err := safefile.Read(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	var text string
	if err == nil {
		text, _, err = plain.Decode(data)
	}
	if err == nil {
		err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = fmt.Errorf("unknown key %s", strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil {
		return c, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return c, nil
}
