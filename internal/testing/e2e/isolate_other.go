//go:build !linux

package e2e

import "errors"

func rerunIsolated(string) (int, error) { return 0, errors.New("only Linux has network namespaces") }

func raiseLoopback() error { return nil }
