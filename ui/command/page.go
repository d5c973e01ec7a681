package command

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"github.com/spf13/cobra"

	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/safe"
)

// page is a command's standard output. Nothing written through it can act on a terminal.
// A failed write is reported by flush.
type page struct {
	out *bufio.Writer
	// width is that of the terminal, or 0.
	width  int
	colour bool
	err    error
}

func newPage(cmd *cobra.Command) *page {
	out := cmd.OutOrStdout()
	return &page{
		out:    bufio.NewWriter(out),
		width:  terminalWidth(out),
		colour: termenv.NewOutput(out).EnvColorProfile() != termenv.Ascii,
	}
}

func addJSONFlag(cmd *cobra.Command, what string) *bool {
	return cmd.Flags().Bool("json", false, "print "+what)
}

// line writes one line, whatever its arguments hold.
func (p *page) line(format string, args ...any) {
	fmt.Fprintln(p.out, safe.Line(fmt.Sprintf(format, args...)))
}

func (p *page) heading(format string, args ...any) {
	p.line("")
	title := safe.Line(fmt.Sprintf(format, args...))
	if p.colour {
		title = ansi.Style{}.Bold().Styled(title)
	}
	fmt.Fprintln(p.out, title)
}

// block writes text of several lines, indented so that it cannot pass for seam's own.
func (p *page) block(text string) {
	for line := range strings.Lines(safe.Text(text)) {
		fmt.Fprintln(p.out, strings.TrimRight("  "+line, " \n"))
	}
}

// paragraph writes prose, wrapped for reading.
func (p *page) paragraph(text string) {
	fmt.Fprintln(p.out, ansi.Wordwrap(safe.Line(text), 78, ""))
}

func (p *page) diff(changes diff.Diff) {
	fmt.Fprintln(p.out, strings.TrimSuffix(changes.Text(p.colour), "\n"))
}

// writeJSON writes each value as a line of JSON.
func writeJSON[T any](p *page, values ...T) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		line.Reset()
		if err := encoder.Encode(value); err != nil {
			p.err = err
			return
		}
		p.escapedJSON(line.String())
	}
}

// escapedJSON escapes the control and direction characters that JSON allows in a string.
func (p *page) escapedJSON(text string) {
	written := 0
	for i, r := range text {
		if r < utf8.RuneSelf-1 {
			continue
		}
		if symbol, size := safe.Symbol(text, i); symbol != "" {
			fmt.Fprint(p.out, text[written:i])
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(p.out, `\u%04x`, unit)
			}
			written = i + size
		}
	}
	fmt.Fprint(p.out, text[written:])
}

func (p *page) flush() error {
	if err := p.out.Flush(); err != nil {
		return err
	}
	return p.err
}

// printJSON is the whole output of a command that was given --json.
func printJSON[T any](cmd *cobra.Command, values ...T) error {
	p := newPage(cmd)
	writeJSON(p, values...)
	return p.flush()
}

// dataWriter returns standard output. On a terminal, whatever the terminal would obey is shown
// as a symbol, so each write must be whole characters.
func dataWriter(cmd *cobra.Command) io.Writer {
	if terminalWidth(cmd.OutOrStdout()) == 0 {
		return cmd.OutOrStdout()
	}
	return terminalWriter{cmd.OutOrStdout()}
}

type terminalWriter struct{ terminal io.Writer }

func (w terminalWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.terminal, safe.Text(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
