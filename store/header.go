package store

import (
	"encoding/binary"
	"hash/fnv"
	"os"
)

// header is the start of each of the two pages with which a bbolt file begins.
type header struct {
	_        [16]byte // that of every page
	Magic    uint32
	_        uint32 // bbolt's version
	PageSize uint32
	_        [28]byte // flags, root and free list
	Pages    int64
	_        uint64 // transaction
	Checksum uint64
}

const (
	boltMagic  = 0xED0CDAED
	headerSize = 80
)

// checkHeader catches what bbolt does not: it faults on a file that was cut short, and
// silently goes back one transaction when the newer of its two headers is damaged.
func (f file) checkHeader(purpose access) error {
	descriptor, err := os.Open(f.path)
	if err != nil {
		return f.explain(err)
	}
	defer func() { _ = descriptor.Close() }()
	info, err := descriptor.Stat()
	if err != nil {
		return f.explain(err)
	}

	first, firstSound := readHeader(descriptor, 0)
	second, secondSound := readHeader(descriptor, pageSize)
	needed := max(first.Pages, second.Pages) * pageSize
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
	return nil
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
	if err != nil || h.Magic != boltMagic || h.PageSize != pageSize || h.Checksum != sum.Sum64() {
		return header{}, false
	}
	return h, true
}
