//go:build !linux

package safefile

import (
	"errors"
	"os"
)

var openUnnamed opener = neverUnnamed

func linkUnnamed(*os.File, string) error { return errors.ErrUnsupported }

func copyAccessList(*os.File, string) {}
