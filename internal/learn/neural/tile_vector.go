//go:build amd64 || arm64

package neural

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// tile sets the first tileRows by tileColumns of c to a×b plus bias.
func tile(c, a, b matrix, bias []float32, depth int) {
	if runtime.GOARCH == "amd64" && (!cpu.X86.HasAVX2 || !cpu.X86.HasFMA) {
		portableTile(c, a, b, bias, depth)
		return
	}
	// The assembly checks no bounds, so the last cell of each operand is checked here.
	_ = c.row(tileRows-1, tileColumns)[tileColumns-1]
	_ = a.row(tileRows-1, depth)[depth-1]
	_ = b.row(depth-1, tileColumns)[tileColumns-1]
	_ = bias[tileColumns-1]
	vectorTile(&c.data[0], &a.data[0], &b.data[0], &bias[0], 4*c.stride, 4*a.stride, 4*b.stride, depth)
}

// vectorTile is tile in assembly. Its strides are in bytes.
//
//go:noescape
func vectorTile(c, a, b, bias *float32, cStride, aStride, bStride, depth int)
