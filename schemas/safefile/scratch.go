package safefile

import (
	"errors"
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
