// Package seeded makes the property tests of a package that imports it try the
// same cases on every run. To try others, give go test -rapid.seed=0.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // which declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
