// Command peak runs a program and prints the most memory, in MB, that it held.
// A child's peak starts from its parent's, so this one is kept small.
package main

import (
	"fmt"
	"os"
	"os/exec"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdin = os.Stdin
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 { // 1 is "found something"
		fmt.Fprintln(os.Stderr, "peak:", err)
		os.Exit(1)
	}
	fmt.Println(peakBytes(cmd.ProcessState) / 1e6)
}
