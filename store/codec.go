package store

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/golang/snappy"

	"github.com/seam/seam/engine"
)

// The tables with a row per record are in a binary form, which keeps every byte of a
// response whether or not it is UTF-8. The small tables hold JSON.

type encoder []byte

func (e encoder) number(n int) encoder { return binary.AppendUvarint(e, uint64(n)) }

func (e encoder) text(s string) encoder { return append(e.number(len(s)), s...) }

func (e encoder) bytes(b []byte) encoder { return append(e.number(len(b)), b...) }

func (e encoder) flag(set bool) encoder {
	if set {
		return e.number(1)
	}
	return e.number(0)
}

var errMalformed = errors.New("its parts do not add up")

// decoder reads what an encoder wrote. After an error it gives zero values.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.rest, d.err = nil, err
	}
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.fail(errMalformed)
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// length reads the size of something that takes at least that many bytes.
func (d *decoder) length() int {
	n := d.number()
	if n < 0 || n > len(d.rest) {
		d.fail(errMalformed)
		return 0
	}
	return n
}

// view returns bytes that die with the transaction.
func (d *decoder) view() []byte {
	n := d.length()
	view := d.rest[:n]
	d.rest = d.rest[n:]
	return view
}

func (d *decoder) text() string { return string(d.view()) }

// bytes returns a copy, or nil for none.
func (d *decoder) bytes() []byte { return append([]byte(nil), d.view()...) }

func (d *decoder) flag() bool { return d.number() != 0 }

// The places of verdicts and states in these lists are stored.
var (
	verdicts = []engine.Verdict{engine.Accept, engine.Repair, engine.Reject}
	states   = []State{StateOpen, StateApproved, StateDiscarded}
)

func decodeOneOf[T any](d *decoder, values []T) T {
	i := d.number()
	if i < 0 || i >= len(values) {
		d.fail(errMalformed)
		i = 0
	}
	return values[i]
}

func (e encoder) response(r engine.Response) encoder {
	return e.text(r.Text).number(int(r.Stop)).text(r.Detail)
}

func (d *decoder) response() engine.Response {
	return engine.Response{Text: d.text(), Stop: engine.Stop(d.number()), Detail: d.text()}
}

// result leaves out Data, which engine.Replay rebuilds, and Fallback, which a store has no use for.
// It is compressed where that pays: corrections repeat their rules, and a reject's partial
// reading and suggestions are near copies of each other.
func (e encoder) result(r *engine.Result) encoder {
	e = e.number(slices.Index(verdicts, r.Verdict)).flag(r.Unrelated)
	if len(r.Corrections)+len(r.Faults)+len(r.Suggestions)+len(r.Partial) == 0 {
		return e.bytes(nil)
	}
	scratch := detailBuffers.Get().(*[2][]byte)
	defer detailBuffers.Put(scratch)
	scratch[0] = encoder(scratch[0][:0]).corrections(r.Corrections).faults(r.Faults).suggestions(r.Suggestions).bytes(r.Partial)
	scratch[1] = snappy.Encode(scratch[1][:cap(scratch[1])], scratch[0])
	return e.bytes(scratch[1])
}

// detailBuffers holds room for a result's details, plain and compressed.
var detailBuffers = sync.Pool{New: func() any { return new([2][]byte) }}

func (d *decoder) result() engine.Result {
	r := engine.Result{Verdict: decodeOneOf(d, verdicts), Unrelated: d.flag(), Corrections: []engine.Correction{}}
	if packed := d.view(); len(packed) > 0 {
		var details decoder
		details.rest, details.err = snappy.Decode(nil, packed)
		r.Corrections, r.Faults, r.Suggestions, r.Partial = details.corrections(), details.faults(), details.suggestions(), details.bytes()
		if details.err != nil {
			d.fail(details.err)
		}
	}
	return r
}

// corrections writes each start as the distance from the last end, which is small and repeats.
func (e encoder) corrections(corrections []engine.Correction) encoder {
	e = e.number(len(corrections))
	var last engine.Correction
	for _, c := range corrections {
		if c.Pass != last.Pass {
			last.End = 0
		}
		e = e.text(c.Rule).number(c.Pass).number(c.Start - last.End).number(c.End - c.Start).text(c.Text).text(c.Path)
		last = c
	}
	return e
}

func (d *decoder) corrections() []engine.Correction {
	corrections := make([]engine.Correction, d.length())
	var last engine.Correction
	for i := range corrections {
		c := engine.Correction{Rule: d.text(), Pass: d.number(), Start: d.number()}
		if c.Pass == last.Pass {
			c.Start += last.End
		}
		c.End, c.Text, c.Path = c.Start+d.number(), d.text(), d.text()
		corrections[i], last = c, c
	}
	return corrections
}

func (e encoder) faults(faults []engine.Fault) encoder {
	e = e.number(len(faults))
	for _, f := range faults {
		e = e.text(f.Kind).text(f.Path).number(f.Offset).number(f.Line).number(f.Column).text(f.Message).bytes(f.Value)
		e = e.number(len(f.Choices))
		for _, c := range f.Choices {
			e = e.text(c.Rule).bytes(c.Value).text(c.Locale)
		}
	}
	return e
}

func (d *decoder) faults() (faults []engine.Fault) {
	for range d.length() {
		f := engine.Fault{
			Kind: d.text(), Path: d.text(), Offset: d.number(), Line: d.number(), Column: d.number(),
			Message: d.text(), Value: d.bytes(),
		}
		for range d.length() {
			f.Choices = append(f.Choices, engine.Choice{Rule: d.text(), Value: d.bytes(), Locale: d.text()})
		}
		faults = append(faults, f)
	}
	return faults
}

func (e encoder) suggestions(suggestions []engine.Suggestion) encoder {
	e = e.number(len(suggestions))
	for _, s := range suggestions {
		e = e.text(s.Rule).text(s.Label).bytes(s.Data).flag(s.Incomplete)
	}
	return e
}

func (d *decoder) suggestions() (suggestions []engine.Suggestion) {
	for range d.length() {
		suggestions = append(suggestions, engine.Suggestion{Rule: d.text(), Label: d.text(), Data: d.bytes(), Incomplete: d.flag()})
	}
	return suggestions
}
