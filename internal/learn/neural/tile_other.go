//go:build !amd64 && !arm64

package neural

func tile(c, a, b matrix, bias []float32, depth int) { portableTile(c, a, b, bias, depth) }
