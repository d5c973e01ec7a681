package safefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
)

// Scratch is a private temporary folder, for files that another program must find by name.
type Scratch struct {
	Path string
	// dismiss lets the janitor go.
	dismiss func()
}

// NewScratch makes a folder that is removed when this process ends, even by kill -9.
// A janitor process does that: it waits on a pipe that only this process holds open.
func NewScratch() (*Scratch, error) {
	path, err := os.MkdirTemp("", "seam-")
	if err != nil {
		return nil, err
	}
	janitor := janitorCommand()
	janitor.Env = append(os.Environ(), "SEAM_SCRATCH="+path)
	lifeline, err := janitor.StdinPipe()
	if err == nil {
		err = janitor.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return &Scratch{Path: path, dismiss: func() {
		_ = lifeline.Close()
		_ = janitor.Wait() // the folder has gone already
	}}, nil
}

// Remove removes the folder now, with all that is in it.
func (s *Scratch) Remove() error {
	defer s.dismiss()
	return os.RemoveAll(s.Path)
}

// Spool holds what is too large for memory, in a temporary file that goes however the process ends.
type Spool struct {
	file   *os.File
	buffer *bufio.Writer
	size   int64
}

// NewSpool returns an empty spool, in the system's temporary folder.
func NewSpool() (*Spool, error) {
	file, err := createVanishing()
	if err != nil {
		return nil, explainSpool(err)
	}
	return &Spool{file: file, buffer: bufio.NewWriterSize(io.NewOffsetWriter(file, 0), 64<<10)}, nil
}

func (s *Spool) Write(p []byte) (int, error) {
	n, err := s.buffer.Write(p)
	s.size += int64(n)
	return n, explainSpool(err)
}

// Empty drops what was written.
func (s *Spool) Empty() {
	s.buffer.Reset(io.NewOffsetWriter(s.file, 0))
	s.size = 0
}

// Reader returns a reader of what was written.
func (s *Spool) Reader() (io.Reader, error) {
	return io.NewSectionReader(s.file, 0, s.size), explainSpool(s.buffer.Flush())
}

// Close frees the spool's room.
func (s *Spool) Close() { _ = s.file.Close() }

func explainSpool(err error) error {
	switch {
	case err == nil:
		return nil
	case IsFull(err):
		return fmt.Errorf("there is no room for a temporary file in %s: free some disk space, or name another folder in TMPDIR", os.TempDir())
	default:
		return fmt.Errorf("cannot write a temporary file; TMPDIR names another folder for it: %w", err)
	}
}
