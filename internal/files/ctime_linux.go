package files

import (
	"io/fs"
	"syscall"
)

// changeTime moves even when a program puts the modification time back.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
