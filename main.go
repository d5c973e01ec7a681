// Command seam judges a model's JSON responses as accept, repair or reject, and gives a
// reviewer the rest. It imports only package command.
package main

import (
	"os"

	"github.com/seam/seam/ui/command"
)

func main() { os.Exit(command.Main()) }
