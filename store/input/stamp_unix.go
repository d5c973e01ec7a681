//go:build unix

package input

import (
	"fmt"
	"io/fs"
	"syscall"

	"github.com/cespare/xxhash/v2"
)

// stampOf takes the time as well as the inode, as a new file often gets the inode of one just removed.
func stampOf(info fs.FileInfo) uint64 {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0
	}
	return xxhash.Sum64(fmt.Append(nil, stat.Ino, info.ModTime().UnixNano()))
}
