package command

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/safe"
)

// remark writes one line to standard error, whatever its arguments hold.
func remark(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(safe.Line(fmt.Sprintf(format, args...)))
}

// remarkEach writes each of the lines after a prefix.
func remarkEach(cmd *cobra.Command, prefix string, lines []string) {
	for _, line := range lines {
		remark(cmd, "%s%s", prefix, line)
	}
}

// prompt puts a question, and returns the next line of in, trimmed and in lower case.
func prompt(cmd *cobra.Command, in *bufio.Reader, question string) (string, error) {
	cmd.PrintErr(safe.Line(question), " ")
	answer, err := in.ReadString('\n')
	if err != nil || !readsTerminal(cmd.InOrStdin()) {
		cmd.PrintErrln() // no line feed was echoed
	}
	return strings.ToLower(strings.TrimSpace(answer)), err
}

const (
	meterInterval = 100 * time.Millisecond
	meterCells    = 20
)

// meter shows progress on one line of standard error, if that is a terminal.
type meter struct {
	out   io.Writer
	width int
	label string

	mu    sync.Mutex
	line  string
	shown int
	// timer is set while a line waits to be drawn, so quick work draws nothing, and the
	// last count is drawn even when a followed input falls silent.
	timer *time.Timer
}

func newMeter(cmd *cobra.Command, label string) *meter {
	return &meter{out: cmd.ErrOrStderr(), width: terminalWidth(cmd.ErrOrStderr()), label: safe.Line(label)}
}

func (m *meter) show(progress store.Progress) {
	if m.width == 0 {
		return
	}
	line := phrase.Plural(progress.Records, "record") + "  " + m.label
	if progress.Total > 0 {
		done := min(progress.Done, progress.Total)
		full := int(meterCells * done / progress.Total)
		line = fmt.Sprintf("%s%s %3d%%  %s", strings.Repeat("█", full), strings.Repeat("░", meterCells-full), 100*done/progress.Total, line)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.line = ansi.Truncate(line, m.width-1, "…")
	if m.timer == nil {
		m.timer = time.AfterFunc(meterInterval, m.draw)
	}
}

func (m *meter) draw() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	width := ansi.StringWidth(m.line)
	fmt.Fprint(m.out, "\r", m.line, strings.Repeat(" ", max(0, m.shown-width)))
	m.timer, m.shown = nil, max(m.shown, width)
}

// clear takes the meter off the screen.
func (m *meter) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer != nil {
		m.timer.Stop()
	}
	if m.shown > 0 {
		fmt.Fprint(m.out, "\r", strings.Repeat(" ", m.width-1), "\r")
	}
	m.timer, m.shown = nil, 0
}
