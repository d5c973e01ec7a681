package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
)

var (
	// A transcript is a fenced block of the kind console. Each of its steps is a command and the output under it.
	transcript     = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	transcriptStep = regexp.MustCompile("(?m)^\\$ (.*)\n((?:(?:[^$`\n].*)?\n)*)")
	printedTime    = regexp.MustCompile(`\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:[\d.]+Z)?`)

	fencedBlock  = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan     = regexp.MustCompile("````.*?````|``.*?``|`.*?`")
	relativeLink = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
)

// manualPages gives the text of each page by its path.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	paths := []string{"README.md", "CHANGELOG.md"}
	err := filepath.WalkDir("docs", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// TestManual_Transcripts runs each page's commands in order, in a copy of docs/examples.
func TestManual_Transcripts(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual is written for a POSIX shell")
	}
	for path, page := range manualPages(t) {
		if !transcript.MatchString(page) {
			if filepath.Base(filepath.Dir(path)) == "guides" {
				t.Errorf("the guide %s has no transcript", path)
			}
			continue
		}
		t.Run(filepath.ToSlash(path), func(t *testing.T) {
			t.Parallel()
			actual := runTranscripts(t, page)
			if *update && actual != page {
				if err := os.WriteFile(path, []byte(actual), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// runTranscripts returns the page with what each command really printed.
func runTranscripts(t *testing.T, page string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join("docs", "examples"))); err != nil {
		t.Fatal(err)
	}
	steps := 0
	actual := transcript.ReplaceAllStringFunc(page, func(block string) string {
		return transcriptStep.ReplaceAllStringFunc(block, func(step string) string {
			steps++
			parts := transcriptStep.FindStringSubmatch(step)
			line, shown := parts[1], parts[2]
			printed := runStep(t, folder, line)
			if showsOutput(shown, printed) {
				return step
			}
			if !*update {
				t.Errorf("%s printed\n%s\nbut the page has\n%s\nIf that is right, run go test . -run Manual -update", line, printed, shown)
			}
			return "$ " + line + "\n" + printed
		})
	})
	if prompts := strings.Count(page, "\n$ "); steps != prompts {
		t.Errorf("ran %d steps for %d prompts", steps, prompts)
	}
	return actual
}

func runStep(t *testing.T, folder, line string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "SEAM_DB=", "SEAM_USER=you", "TZ=UTC", "NO_COLOR=1", "LC_ALL=C")
	printed, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%s: %v\n%s", line, err, printed)
	}
	return string(printed)
}

// showsOutput reports whether a page shows what was printed, but for the times. A line of "..." stands for one line or more.
func showsOutput(shown, printed string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(printedTime.ReplaceAllString(shown, "")) {
		if line == "...\n" {
			pattern.WriteString(`(.*\n)+`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(printedTime.ReplaceAllString(printed, ""))
}

func TestManual_Links(t *testing.T) {
	pages := manualPages(t)
	linked := map[string]bool{"README.md": true}
	for path, page := range pages {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(page, ""), "")
		for _, link := range relativeLink.FindAllStringSubmatch(prose, -1) {
			file, anchor, hasAnchor := strings.Cut(link[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
				linked[target] = true
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", path, link[1], err)
			} else if hasAnchor && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s links to %s, which has no such heading", path, link[1])
			}
		}
	}
	for path := range pages {
		if !linked[path] {
			t.Errorf("no page links to %s", path)
		}
	}
}

func TestManual_NamesEveryKindOfFault(t *testing.T) {
	page := manualPages(t)[filepath.Join("docs", "reference", "verdicts.md")]
	for _, kind := range engine.FaultKinds() {
		if !strings.Contains(page, "`"+kind.Name+"`") {
			t.Errorf("verdicts.md lacks the fault %s", kind.Name)
		}
	}
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}
