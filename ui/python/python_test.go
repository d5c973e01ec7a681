//go:build !race

// Package python has no Go but this test, which runs the Python package's own.
package python

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/seam/seam/ui/command"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"seam": func() { os.Exit(command.Main()) }})
}

// TestPython runs pytest against this build of seam. It uses $SEAM_TEST_PYTHON, or else python3 if that has what the tests need.
func TestPython(t *testing.T) {
	named := os.Getenv("SEAM_TEST_PYTHON")
	python := cmp.Or(named, "python3")
	if named == "" && exec.Command(python, "-c", "import pytest, psutil, pydantic; assert pydantic.VERSION >= '2'").Run() != nil {
		t.Skip("python3 lacks pytest, psutil or Pydantic 2; source .ci/python installs them")
	}
	// go test reuses a result until a file changes that the test itself has looked at.
	for _, path := range []string{"src", "tests", "pyproject.toml", "../../docs/guides/python.md"} {
		err := filepath.WalkDir(path, func(path string, _ fs.DirEntry, _ error) error {
			_, err := os.Stat(path)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	binary, err := exec.LookPath("seam")
	if err != nil {
		t.Fatal(err)
	}
	pytest := exec.Command(python, "-m", "pytest", "-q", "--tb=short")
	pytest.Env = append(os.Environ(), "SEAM_BINARY="+binary)
	if printed, err := pytest.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
}
