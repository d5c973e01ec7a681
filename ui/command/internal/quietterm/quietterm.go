// Package quietterm hides the terminal while other packages initialise.
//
// Bubble Tea's init asks the terminal for its background colour. That would make every
// command wait five seconds on a terminal that does not answer, and swallow typed-ahead
// input on one that does. It does not ask a dumb terminal.
//
// Go initialises a package once its imports are ready, so this one runs first only as long
// as it imports nothing but os. A test in a pseudo-terminal pins that.
package quietterm

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore gives TERM the value that the process started with.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
