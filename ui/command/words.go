package command

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/seam/seam/store"
)

// figure writes a count with thousands separators.
func figure(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", figure(n/1000), n%1000)
}

// counted gives "1 record" or "2,000 records".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return figure(n) + " " + noun
}

// percent never rounds a part to none or to all.
func percent(part, whole int) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	switch {
	case part > 0 && share < 1:
		return "<1%"
	case part < whole && share > 99:
		return ">99%"
	default:
		return fmt.Sprintf("%.0f%%", share)
	}
}

func timestamp(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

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
	return fmt.Sprintf("%s accept, %s repair, %s reject", figure(counts.Accept), figure(counts.Repair), figure(counts.Reject))
}
