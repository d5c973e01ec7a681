package command

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/phrase"
)

func schemaLabel(name string) string {
	if name == "" {
		return "none"
	}
	return filepath.Base(name)
}

// listed joins the first few items, and marks that there are more.
func listed[T any](items []T, few int, describe func(T) string) string {
	var parts []string
	for _, item := range items[:min(few, len(items))] {
		parts = append(parts, describe(item))
	}
	if len(items) > few {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

func describeVerdicts(counts store.Counts) string {
	return fmt.Sprintf("%s accept, %s repair, %s reject", phrase.Count(counts.Accept), phrase.Count(counts.Repair), phrase.Count(counts.Reject))
}
