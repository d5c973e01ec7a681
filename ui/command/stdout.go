package command

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"github.com/spf13/cobra"

	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/safe"
)

// addJSONFlag gives cmd --json, which printOne and printList obey.
func addJSONFlag(cmd *cobra.Command, what string) {
	cmd.Flags().Bool("json", false, "print "+what)
}

func wantsJSON(cmd *cobra.Command) bool { return cmd.Flag("json").Value.String() == "true" }

// printOne prints a command's result: as one JSON object if --json is given, and else as text.
func printOne[T any](cmd *cobra.Command, result T, asText func(*page, T)) error {
	return printList(cmd, []T{result}, func(p *page, _ []T) { asText(p, result) })
}

// printList prints a command's results: as a line of JSON each if --json is given, and else as text.
func printList[T any](cmd *cobra.Command, results []T, asText func(*page, []T)) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, results...)
	}
	p := newPage(cmd)
	asText(p, results)
	return p.flush()
}

func printJSON[T any](cmd *cobra.Command, values ...T) error {
	p := newPage(cmd)
	writeJSON(p, values...)
	return p.flush()
}

// page is a command's standard output. Nothing written through it can act on a terminal.
// A failed write is reported by flush.
type page struct {
	out *bufio.Writer
	// width is that of the terminal, or 0.
	width  int
	colour bool
	// tables are written, in order, before the next line of text and by flush.
	tables []*table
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

// write writes a line that has been made safe.
func (p *page) write(line string) {
	p.writeTables()
	fmt.Fprintln(p.out, line)
}

// line writes one line, whatever its arguments hold.
func (p *page) line(format string, args ...any) {
	p.write(safe.Line(fmt.Sprintf(format, args...)))
}

func (p *page) heading(format string, args ...any) {
	p.line("")
	title := safe.Line(fmt.Sprintf(format, args...))
	if p.colour {
		title = ansi.Style{}.Bold().Styled(title)
	}
	p.write(title)
}

// block writes text of several lines, indented so that it cannot pass for seam's own.
func (p *page) block(text string) {
	for line := range strings.Lines(safe.Text(text)) {
		p.write(strings.TrimRight("  "+line, " \n"))
	}
}

// paragraph writes prose, wrapped for reading.
func (p *page) paragraph(text string) {
	p.write(ansi.Wordwrap(safe.Line(text), 78, ""))
}

func (p *page) diff(changes diff.Diff) {
	p.write(strings.TrimSuffix(changes.Text(p.colour), "\n"))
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
	p.writeTables()
	if err := p.out.Flush(); err != nil {
		return err
	}
	return p.err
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

// maxPadding keeps one long cell from pushing a whole column off the screen.
const maxPadding = 40

// table aligns cells by their width on a terminal, which text/tabwriter does not know.
type table struct {
	right  []bool
	widths []int
	// rows are those that are not yet written. At first they start with the headings.
	rows [][]string
	// optional means that nothing is written until there is a row, and then a blank line comes first.
	optional bool
}

// table starts a table. A heading that starts with > is that of a column of figures.
func (p *page) table(headings ...string) *table {
	t := &table{right: make([]bool, len(headings)), widths: make([]int, len(headings))}
	for i := range headings {
		headings[i], t.right[i] = strings.CutPrefix(headings[i], ">")
	}
	t.row(headings...)
	p.tables = append(p.tables, t)
	return t
}

// section starts a table that follows a blank line, and is left out if it gets no rows.
func (p *page) section(headings ...string) *table {
	t := p.table(headings...)
	t.optional = true
	return t
}

func (t *table) row(cells ...string) {
	for i := range cells {
		cells[i] = safe.Line(cells[i])
		t.widths[i] = max(t.widths[i], min(ansi.StringWidth(cells[i]), maxPadding))
	}
	t.rows = append(t.rows, cells)
}

// writeTables writes the rows that are new since it last ran.
func (p *page) writeTables() {
	for _, t := range p.tables {
		if t.optional {
			if len(t.rows) == 1 {
				continue
			}
			fmt.Fprintln(p.out)
			t.optional = false
		}
		for _, cells := range t.rows {
			fmt.Fprintln(p.out, t.align(cells, p.width))
		}
		t.rows = t.rows[:0]
	}
}

// align pads the cells in place and joins them. On a terminal, the line is cut to its width.
func (t *table) align(cells []string, width int) string {
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(0, t.widths[i]-ansi.StringWidth(cell)))
		cells[i] = cell + padding
		if t.right[i] {
			cells[i] = padding + cell
		}
	}
	line := strings.TrimRight(strings.Join(cells, "  "), " ")
	if width > 0 {
		return ansi.Truncate(line, width, "…")
	}
	return line
}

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

func modelLabel(name string) string { return cmp.Or(name, "(unnamed)") }

func pathLabel(path string) string { return cmp.Or(path, "/") }

// shortened cuts a value to the width of a column.
func shortened(text string) string { return ansi.Truncate(safe.Line(text), maxPadding, "…") }
