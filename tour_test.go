package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	// tourStep is a command in the tour, and the output under it.
	tourStep = regexp.MustCompile("(?m)^\\$ (.*)\n((?:(?:[^$`\n].*)?\n)*)")
	tourTime = regexp.MustCompile(`\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:[\d.]+Z)?`)
)

// TestTour runs the tour's commands in order, and compares all of their output but the times.
func TestTour(t *testing.T) {
	const path = "docs/tour.md"
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the tour is written for a POSIX shell")
	}
	tour, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if steps, prompts := len(tourStep.FindAll(tour, -1)), strings.Count(string(tour), "\n$ "); steps == 0 || steps != prompts {
		t.Fatalf("found %d steps for %d prompts", steps, prompts)
	}
	folder := t.TempDir()
	actual := tourStep.ReplaceAllStringFunc(string(tour), func(step string) string {
		parts := tourStep.FindStringSubmatch(step)
		line, want := parts[1], parts[2]
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "SEAM_DB=", "SEAM_USER=you", "TZ=UTC", "NO_COLOR=1")
		got, err := cmd.CombinedOutput()
		if err != nil && cmd.ProcessState.ExitCode() != 1 {
			t.Fatalf("%s: %v\n%s", line, err, got)
		}
		if tourTime.ReplaceAllString(string(got), "") == tourTime.ReplaceAllString(want, "") {
			return step
		}
		if !*update {
			t.Errorf("%s printed\n%s\nbut the tour has\n%s\nIf that is right, run go test . -run Tour -update", line, got, want)
		}
		return "$ " + line + "\n" + string(got)
	})
	if *update {
		if err := os.WriteFile(path, []byte(actual), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
