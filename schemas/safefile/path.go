package safefile

import (
	"os"
	"path/filepath"
)

// Resolve returns the absolute path at which a write to path would land. Unlike
// filepath.EvalSymlinks, it follows a link to a file that does not exist yet.
func Resolve(path string) string {
	const mostLinks = 40 // a loop is left for the system to report
	for range mostLinks {
		// Paths are joined without cleaning, as ".." after a link is not the link's own folder.
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
			path = filepath.Join(resolved, name)
			folder, _ = filepath.Split(path)
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = next; !filepath.IsAbs(next) {
			path = folder + next
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	// The working folder may itself have been reached through a link.
	if here, err := os.Getwd(); err == nil && filepath.VolumeName(path) == "" && !os.IsPathSeparator((path + ".")[0]) {
		return filepath.Join(Resolve(here), path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
