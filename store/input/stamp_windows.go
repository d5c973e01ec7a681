package input

import (
	"fmt"
	"io/fs"
	"syscall"

	"github.com/cespare/xxhash/v2"
)

// stampOf takes the times of creation and of the last write. A copy keeps only the second.
func stampOf(info fs.FileInfo) uint64 {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	if !ok {
		return 0
	}
	return xxhash.Sum64(fmt.Append(nil, data.CreationTime.Nanoseconds(), data.LastWriteTime.Nanoseconds()))
}
