package codec

import (
	"slices"
	"strings"
	"sync"

	"github.com/golang/snappy"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/rule"
)

// Verdicts are stored as their places in this list.
var Verdicts = []engine.Verdict{engine.Accept, engine.Repair, engine.Reject}

// Response appends a response, without its source.
func (e Encoder) Response(r *engine.Response) Encoder {
	return e.Text(r.Text).Number(int(r.Stop)).Text(r.Detail)
}

// Response reads a response.
func (d *Decoder) Response() engine.Response {
	return engine.Response{Text: d.Text(), Stop: engine.Stop(d.Number()), Detail: d.Text()}
}

// Result appends a result without Data, which engine.Replay rebuilds, and Fallback, which a store has
// no use for. Its details are compressed, as corrections repeat their rules. A new field goes after them.
func (e Encoder) Result(r *engine.Result) Encoder {
	e = e.Number(slices.Index(Verdicts, r.Verdict))
	if len(r.Corrections)+len(r.Faults)+len(r.Suggestions)+len(r.Partial)+len(r.Doubts)+len(r.Skipped)+r.Risk == 0 {
		return e.Bytes(nil)
	}
	scratch := detailBuffers.Get().(*[2][]byte)
	defer detailBuffers.Put(scratch)
	scratch[0] = Encoder(scratch[0][:0]).corrections(r.Corrections).Bytes(r.Partial).Faults(r.Faults).
		Suggestions(r.Suggestions, r.Partial).Doubts(r.Doubts).Texts(r.Skipped)
	if r.Risk > 0 {
		scratch[0] = Encoder(scratch[0]).Number(r.Risk).Doubts(r.Hints)
	}
	scratch[1] = snappy.Encode(scratch[1][:cap(scratch[1])], scratch[0])
	return e.Bytes(scratch[1])
}

// detailBuffers holds room for a result's details, plain and compressed.
var detailBuffers = sync.Pool{New: func() any { return new([2][]byte) }}

// Result reads a result.
func (d *Decoder) Result() engine.Result {
	r := engine.Result{Verdict: OneOf(d, Verdicts)}
	if packed := d.View(); len(packed) > 0 {
		var details Decoder
		details.Rest, details.Err = snappy.Decode(nil, packed)
		r.Corrections, r.Partial, r.Faults = details.corrections(), details.Bytes(), details.Faults()
		r.Suggestions, r.Doubts, r.Skipped = details.Suggestions(r.Partial), details.Doubts(), details.Texts()
		r.Risk, r.Hints = min(max(details.Number(), 0), reader.MostRisk), details.Doubts()
		r.Unrelated = slices.ContainsFunc(r.Doubts, func(doubt engine.Doubt) bool { return doubt.Kind == expect.Unrelated })
		d.Fail(details.Err)
	}
	if r.Corrections == nil {
		r.Corrections = []engine.Correction{}
	}
	return r
}

// corrections writes each start as the distance from the last end, which is small and repeats.
func (e Encoder) corrections(corrections []engine.Correction) Encoder {
	pass, end := 0, 0
	return List(e, corrections, func(e Encoder, c *engine.Correction) Encoder {
		if c.Pass != pass {
			end = 0
		}
		e = e.Text(c.Rule).Number(c.Pass).Number(c.Start - end).Number(c.End - c.Start).Text(c.Text).Text(c.Path)
		pass, end = c.Pass, c.End
		return e
	})
}

func (d *Decoder) corrections() []engine.Correction {
	var last engine.Correction
	return ReadList(d, func() engine.Correction {
		last = d.Correction(&last)
		return last
	})
}

// Correction reads the fields of the correction that follows last.
func (d *Decoder) Correction(last *engine.Correction) engine.Correction {
	c := engine.Correction{Rule: d.Text(), Pass: d.Number(), Start: d.Number()}
	if c.Pass == last.Pass {
		c.Start += last.End
	}
	c.End, c.Text, c.Path = c.Start+d.Number(), d.Text(), d.Text()
	return c
}

// Faults appends faults.
func (e Encoder) Faults(faults []engine.Fault) Encoder {
	return List(e, faults, func(e Encoder, f *engine.Fault) Encoder {
		e = e.Text(f.Kind).Text(f.Path).Number(f.Offset).Number(f.Line).Number(f.Column).Text(f.Message).Bytes(f.Value).Number(int(f.Reach))
		return List(e, f.Choices, func(e Encoder, c *engine.Choice) Encoder { return e.Text(c.Rule).Bytes(c.Value).Text(c.Locale) })
	})
}

// Faults reads faults.
func (d *Decoder) Faults() []engine.Fault {
	return ReadList(d, func() engine.Fault {
		return engine.Fault{
			Kind: d.Text(), Path: d.Text(), Offset: d.Number(), Line: d.Number(), Column: d.Number(),
			Message: d.Text(), Value: d.Bytes(), Reach: rule.Reach(d.Number()),
			Choices: ReadList(d, func() engine.Choice { return engine.Choice{Rule: d.Text(), Value: d.Bytes(), Locale: d.Text()} }),
		}
	})
}

// Suggestions appends suggestions, which are near copies of the value that they are for.
func (e Encoder) Suggestions(suggestions []engine.Suggestion, value []byte) Encoder {
	return List(e, suggestions, func(e Encoder, s *engine.Suggestion) Encoder {
		return e.Text(s.Rule).Text(s.Label).Splice(value, s.Data).Flag(s.Incomplete)
	})
}

// Suggestions reads the suggestions for a value.
func (d *Decoder) Suggestions(value []byte) []engine.Suggestion {
	return ReadList(d, func() engine.Suggestion {
		return engine.Suggestion{Rule: d.Text(), Label: d.Text(), Data: d.Splice(value), Incomplete: d.Flag()}
	})
}

// Doubts appends doubts.
func (e Encoder) Doubts(doubts []engine.Doubt) Encoder {
	return List(e, doubts, func(e Encoder, doubt *engine.Doubt) Encoder {
		e = e.Text(doubt.Kind).Text(doubt.Path).Text(doubt.Message)
		return List(e, doubt.Choices, func(e Encoder, c *expect.Choice) Encoder { return e.Bytes(c.Value) }).Text(doubt.Name)
	})
}

// Doubts reads doubts.
func (d *Decoder) Doubts() []engine.Doubt {
	return ReadList(d, func() engine.Doubt {
		doubt := engine.Doubt{
			Kind: d.Text(), Path: d.Text(), Message: d.Text(),
			Choices: ReadList(d, func() expect.Choice { return expect.Choice{Value: d.Bytes()} }),
			Name:    d.Text(),
		}
		if doubt.Kind == expect.DoesNotHold && doubt.Name == "" {
			doubt.Name, _, _ = strings.Cut(doubt.Message, ": ") // format 2 kept it only there
		}
		return doubt
	})
}
