// Command stet keeps a repository's rules, notes and open questions.
// Run "stet help" for its commands.
package main

import (
	"os"

	"stet/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
