//go:build !linux && !darwin

package survey

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }
