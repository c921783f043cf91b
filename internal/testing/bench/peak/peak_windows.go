package main

import (
	"math"
	"os"
)

// peakBytes is unknown here: Windows does not report it for a process that has ended.
func peakBytes(*os.ProcessState) float64 { return math.NaN() }
