package command

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input"
)

func newStreamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stream",
		Short: "Judge a response while it arrives",
		Long: `Judge a response while it arrives on standard input, as plain text or as a
provider's stream.

Each field is printed as an event as soon as it is complete. Fields are
provisional, and a reset event withdraws them. The result event is final, and is
what 'seam check' gives for the same response. The exit status is 1 if a result
is a reject or has a doubt.`,
		Example: `  curl -sN localhost:11434/api/chat -d @request.json | seam stream -s invoice
  my-model-client | seam stream --schema invoice --each`,
		Args: cobra.NoArgs,
	}
	judging := addStorelessFlags(cmd)
	each := cmd.Flags().Bool("each", false, "judge each item of a list, or each object in a row, on its own as soon as it closes")
	raw := cmd.Flags().Bool("raw", false, "take the input as plain text, even if it looks like a provider's stream")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		judge, err := judging.engine()
		if err != nil {
			return err
		}
		options := input.Options{Stdin: cmd.InOrStdin()}
		if *raw {
			options.Format = input.Raw
		}
		in, err := input.Open("-", options)
		if err != nil {
			return err
		}
		printer := &eventPrinter{out: dataWriter(cmd), newStream: judge.NewStream, source: judging.source}
		if *each {
			printer.newStream = judge.NewItemStream
		}
		if err := input.Listen(cmd.Context(), in, printer); err != nil {
			return err
		}
		return printer.findings
	}
	return cmd
}

// eventPrinter judges the text that it is given, and prints the events.
type eventPrinter struct {
	out       io.Writer
	newStream func(func(engine.Event)) *engine.Stream
	source    string
	stream    *engine.Stream // nil between responses
	// lines holds the events since the last read, so that a burst of them is one write.
	lines []byte
	// reported means that events are out which a reset would withdraw.
	reported, muted bool
	findings        error
}

func (p *eventPrinter) report(event engine.Event) {
	if p.muted {
		return
	}
	p.lines = append(event.AppendJSON(p.lines), '\n')
	p.reported = event.Kind == engine.EventField
	if event.Kind == engine.EventResult && event.Result.NeedsPerson() {
		p.findings = errFindings
	}
}

func (p *eventPrinter) current() *engine.Stream {
	if p.stream == nil {
		p.stream = p.newStream(p.report)
		p.stream.Source = p.source
	}
	return p.stream
}

func (p *eventPrinter) Text(fragment string) { _, _ = p.current().WriteString(fragment) } // it never fails

func (p *eventPrinter) Reset() {
	p.muted = true
	p.current().Close(engine.StopCutOff, "")
	p.stream, p.muted = nil, false
	if p.reported {
		p.report(engine.Event{Kind: engine.EventReset})
	}
}

func (p *eventPrinter) End(stop engine.Stop, detail string) error {
	p.current().Close(stop, detail)
	p.stream = nil
	return p.Wait()
}

func (p *eventPrinter) Wait() error {
	if len(p.lines) == 0 {
		return nil
	}
	_, err := p.out.Write(p.lines)
	p.lines = p.lines[:0]
	return err
}
