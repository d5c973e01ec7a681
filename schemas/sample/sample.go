// Package sample makes up responses for the bundled invoice schema, with the defects that
// models' responses have. It supplies the demo, the benchmarks and large tests. The vendors
// and models are fictional, and the same Batch always gives the same bytes. It imports no store.
package sample

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
)

// Schema is the bundled schema that the responses are meant to fit.
const Schema = "invoice"

// Line is one line of input.
type Line struct {
	ID           string `json:"id"`
	Model        string `json:"model"`
	Response     string `json:"response"`
	FinishReason string `json:"finish_reason"`
	Source       string `json:"source,omitempty"`
	// Meant is the response as it was before any defect was put in.
	Meant string `json:"-"`
	// Defect names what was done to the response, and is empty if it is sound.
	Defect string `json:"-"`
	// Falsehood names what is untrue in a sound response, and is empty if it is true.
	Falsehood string `json:"-"`
}

// Batch describes a run of responses of about 600 bytes each.
type Batch struct {
	Seed  uint64
	Count int
	// Defective is exactly how many of them have a defect. About two in three can be repaired.
	Defective int
	// Only, if set, names the one defect to use, such as "us-dollars".
	Only string
	// Sources adds the document that each response was read from.
	Sources bool
	// Styles adds them in five house styles, of about 2 KB each.
	Styles bool
	// False is about how many of the sound responses are untrue: a wrong total, a dropped line, an
	// invented number, a swapped day and month, a second scan of an earlier invoice, or a subtotal as the total.
	False int
}

// Demo returns the batch that seam demo opens.
func Demo() Batch { return Batch{Seed: 1, Count: 400, Defective: 200, Sources: true, False: 15} }

// Lines returns the batch's lines. It panics if Only is not the name of a defect.
func (b Batch) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		random := rand.New(rand.NewPCG(b.Seed, 0))
		defects := newDeck(b.Only)
		left, liar := b.Defective, &liar{random: rand.New(rand.NewPCG(b.Seed, 1)), left: b.False, sound: b.Count - b.Defective}
		for i := range b.Count {
			var flaw *defect
			if random.IntN(b.Count-i) < left {
				flaw = defects.deal(random)
				left--
			}
			if !yield(b.line(random, 10001+i, flaw, liar)) {
				return
			}
		}
	}
}

func (b Batch) line(random *rand.Rand, serial int, flaw *defect, liar *liar) Line {
	model := pick(random, models)
	if flaw != nil && random.IntN(5) > 0 {
		model = flaw.model
	}
	invoice := newInvoice(random, serial)
	if flaw != nil && flaw.needs != nil {
		flaw.needs(invoice)
	}
	var lie *falsehood
	if flaw == nil {
		lie = liar.choose(invoice)
	}
	answer := newAnswer(invoice, model.indents)
	line := Line{ID: fmt.Sprint("inv-", serial), Model: model.name, Meant: answer.String(), FinishReason: "stop"}
	if lie != nil {
		line.Falsehood, line.Meant = lie.name, lie.tell(answer)
	}
	line.Response = line.Meant
	if flaw != nil {
		line.Defect, line.Response = flaw.name, flaw.damage(answer)
		if flaw.stopsShort {
			line.FinishReason = "length"
		}
	}
	if b.Styles {
		line.Source = invoice.styledDocument()
	} else if b.Sources {
		line.Source = invoice.document()
	}
	return line
}

// Write writes the batch as JSON Lines.
func (b Batch) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for line := range b.Lines() {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

type model struct {
	name    string
	indents bool
}

var (
	large    = model{"large-v1", false}
	chat     = model{"chat-v4", true}
	small    = model{"small-v2", false}
	reasoner = model{"reasoner-v1", true}
	models   = []model{large, large, large, chat, small, reasoner}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
