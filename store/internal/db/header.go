package db

import (
	"encoding/binary"
	"hash/fnv"
	"io"
	"os"
)

// header is the start of each of the two pages with which a bbolt file begins.
type header struct {
	_        [16]byte // that of every page
	Magic    uint32
	_        uint32 // bbolt's version
	PageSize uint32
	_        [20]byte // flags and root
	FreeList int64
	Pages    int64
	Txn      uint64
	Checksum uint64
}

const (
	boltMagic  = 0xED0CDAED
	headerSize = 80
)

// checkHeader catches what bbolt does not: it faults on a file that was cut short, and
// silently goes back one transaction when the newer of its two headers is damaged.
func (f File) checkHeader(purpose access) error {
	descriptor, err := os.Open(f.Path)
	if err != nil {
		return f.explain(err)
	}
	defer func() { _ = descriptor.Close() }()
	info, err := descriptor.Stat()
	if err != nil {
		return f.explain(err)
	}

	first, firstSound := readHeader(descriptor, 0)
	second, secondSound := readHeader(descriptor, PageSize)
	needed := max(first.Pages, second.Pages) * PageSize
	switch {
	case info.Size() == 0:
		return f.damaged("the file is empty")
	case !firstSound && !secondSound:
		return f.foreign()
	case info.Size() < needed:
		return f.damaged("the file was cut short, to %d of at least %d bytes", info.Size(), needed)
	case firstSound != secondSound && purpose != salvaging:
		return f.damaged("one of its two headers was overwritten, so the latest change may be lost (seam backup copies the rest)")
	}
	if second.Txn > first.Txn {
		first = second
	}
	if purpose == writing && !first.freeListIsSound(descriptor) {
		return f.damaged("its list of free pages was overwritten")
	}
	return nil
}

// IsStore reports whether the file at path starts as a store does.
func IsStore(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // opening a named pipe would wait for a writer
	}
	descriptor, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = descriptor.Close() }()
	_, sound := readHeader(descriptor, 0)
	return sound
}

// freeListIsSound keeps a write from going to wherever a damaged list happens to point.
func (h *header) freeListIsSound(descriptor *os.File) bool {
	const freeListFlag, longCount = 0x10, 0xFFFF
	var page struct {
		ID           int64
		Flags, Count uint16
		_            uint32
	}
	list := io.NewSectionReader(descriptor, h.FreeList*PageSize, (h.Pages-h.FreeList)*PageSize)
	if binary.Read(list, binary.NativeEndian, &page) != nil || page.ID != h.FreeList || page.Flags != freeListFlag {
		return false
	}
	count := int64(page.Count)
	if count == longCount && binary.Read(list, binary.NativeEndian, &count) != nil || count < 0 || count > h.Pages {
		return false
	}
	free := make([]int64, count)
	if binary.Read(list, binary.NativeEndian, free) != nil {
		return false
	}
	last := int64(1)
	for _, id := range free {
		if id <= last || id >= h.Pages {
			return false
		}
		last = id
	}
	return true
}

// readHeader returns the zero header unless a sound one of a store is at offset.
func readHeader(descriptor *os.File, offset int64) (h header, sound bool) {
	var raw [headerSize]byte
	if _, err := descriptor.ReadAt(raw[:], offset); err != nil {
		return header{}, false
	}
	sum := fnv.New64a()
	_, _ = sum.Write(raw[16 : headerSize-8])
	_, err := binary.Decode(raw[:], binary.NativeEndian, &h)
	if err != nil || h.Magic != boltMagic || h.PageSize != PageSize || h.Checksum != sum.Sum64() {
		return header{}, false
	}
	return h, true
}
