package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// formatResult is what testdata/formats/expected.jsonl says of one response.
type formatResult struct {
	File, ID, Event, Verdict string
	Data                     any
}

func decodeFormatResults(t *testing.T, lines []byte) (results []formatResult) {
	t.Helper()
	for decoder := json.NewDecoder(bytes.NewReader(lines)); decoder.More(); {
		var result formatResult
		if err := decoder.Decode(&result); err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	return results
}

// judgeSample runs a command with a sample on standard input.
func judgeSample(t *testing.T, folder, command, file string) []formatResult {
	t.Helper()
	sample, err := os.ReadFile(filepath.Join(folder, file))
	if err != nil {
		t.Fatal(err)
	}
	schemas, _ := filepath.Glob(filepath.Join(folder, "*.schema.json"))
	cmd := exec.CommandContext(t.Context(), "seam", command, "--schema", schemas[0])
	cmd.Stdin, cmd.Env = bytes.NewReader(sample), append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		t.Fatal(err)
	}
	return decodeFormatResults(t, out)
}

func TestProviderSamples(t *testing.T) { checkSamples(t, "testdata/formats") }

func TestLoggedSamples(t *testing.T) { checkSamples(t, "testdata/formats/logs") }

func checkSamples(t *testing.T, folder string) {
	t.Helper()
	expected, err := os.ReadFile(filepath.Join(folder, "expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	byFile := map[string][]formatResult{}
	for _, want := range decodeFormatResults(t, expected) {
		byFile[want.File] = append(byFile[want.File], want)
	}
	for file, wanted := range byFile {
		results := judgeSample(t, folder, "check", file)
		if strings.HasPrefix(file, "stream-") {
			events := judgeSample(t, folder, "stream", file)
			last := events[len(events)-1]
			want := wanted[len(wanted)-1]
			last.ID = want.ID // events have none
			results, wanted = append(results, last), append(wanted, want)
		}
		if len(results) != len(wanted) {
			t.Errorf("%s: got %d results, want %d", file, len(results), len(wanted))
			continue
		}
		for i, want := range wanted {
			got := results[i]
			if got.Verdict != want.Verdict || !reflect.DeepEqual(got.Data, want.Data) || want.ID != "" && got.ID != want.ID {
				t.Errorf("%s: got %+v, want %+v", file, got, want)
			}
		}
	}
}
