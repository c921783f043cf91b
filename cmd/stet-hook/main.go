// Command stet-hook answers one event from a coding agent's client.
package main

import (
	"os"

	"stet/hookcore"
)

func main() { os.Exit(hookcore.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
