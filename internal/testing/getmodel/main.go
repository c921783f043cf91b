// Command getmodel fetches the sentence model as stet does, and prints its folder.
// Run it with "make model".
package main

import (
	"context"
	"fmt"
	"os"

	"stet/internal/learn/neural"
)

func main() {
	if _, ok := neural.Installed(); !ok {
		fmt.Fprintf(os.Stderr, "fetching %s (%d MB)\n", neural.Name, neural.Size/1e6)
	}
	dir, err := neural.Fetch(context.Background(), nil)
	if err != nil {
		fmt.Fprintln(os.Stderr, "getmodel:", err)
		os.Exit(1)
	}
	fmt.Println(dir)
}
