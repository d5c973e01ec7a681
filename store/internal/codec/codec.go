// Package codec is the binary form of the rows that there is one of for each record. Unlike JSON, it
// keeps every byte of a response, whether or not it is UTF-8. It imports only the engine.
//
// A row, and each item of a list in it, is a series of fields. To add a field, append it: an older
// row ends before it and so gives the zero value, and an older reader stops before it.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

// Encoder is a row that is being written.
type Encoder []byte

// Number appends a number.
func (e Encoder) Number(n int) Encoder { return binary.AppendUvarint(e, uint64(n)) }

// Text appends a string.
func (e Encoder) Text(s string) Encoder { return append(e.Number(len(s)), s...) }

// Bytes appends bytes.
func (e Encoder) Bytes(b []byte) Encoder { return append(e.Number(len(b)), b...) }

// Time appends a time, to the second.
func (e Encoder) Time(t time.Time) Encoder {
	if t.IsZero() {
		return e.Number(0)
	}
	return e.Number(int(t.Unix()))
}

// Flag appends a truth value.
func (e Encoder) Flag(set bool) Encoder {
	if set {
		return e.Number(1)
	}
	return e.Number(0)
}

// Splice appends value as what differs from base: all between their common start and their common end.
func (e Encoder) Splice(base, value []byte) Encoder {
	shorter, start, end := min(len(base), len(value)), 0, 0
	for start < shorter && base[start] == value[start] {
		start++
	}
	for start+end < shorter && base[len(base)-1-end] == value[len(value)-1-end] {
		end++
	}
	return e.Number(start).Number(len(base) - start - end).Bytes(value[start : len(value)-end])
}

// Item appends the fields that fields writes, so that more can be added to them.
func (e Encoder) Item(fields func(Encoder) Encoder) Encoder {
	start := len(e)
	e = fields(append(e, 0))
	var room [binary.MaxVarintLen64]byte
	return slices.Replace(e, start, start+1, binary.AppendUvarint(room[:0], uint64(len(e)-start-1))...)
}

// List appends items.
func List[T any](e Encoder, items []T, fields func(Encoder, *T) Encoder) Encoder {
	e = e.Number(len(items))
	for i := range items {
		e = e.Item(func(e Encoder) Encoder { return fields(e, &items[i]) })
	}
	return e
}

// Texts appends strings.
func (e Encoder) Texts(texts []string) Encoder {
	e = e.Number(len(texts))
	for _, text := range texts {
		e = e.Text(text)
	}
	return e
}

// Numbers appends numbers.
func (e Encoder) Numbers(numbers []int) Encoder {
	e = e.Number(len(numbers))
	for _, number := range numbers {
		e = e.Number(number)
	}
	return e
}

// ErrMalformed is the error of a row that no Encoder wrote.
var ErrMalformed = errors.New("its parts do not add up")

// Decoder reads what an Encoder wrote. At the end, and after an error, it gives zero values.
type Decoder struct {
	Rest []byte
	Err  error
}

// Fail ends the reading with err, unless that is nil.
func (d *Decoder) Fail(err error) {
	if d.Err == nil && err != nil {
		d.Rest, d.Err = nil, err
	}
}

// Number reads a number.
func (d *Decoder) Number() int {
	n, size := binary.Uvarint(d.Rest)
	if size <= 0 {
		if len(d.Rest) > 0 {
			d.Fail(ErrMalformed)
		}
		return 0
	}
	d.Rest = d.Rest[size:]
	return int(n)
}

// Length reads the size of something that takes at least that many bytes.
func (d *Decoder) Length() int {
	n := d.Number()
	if n < 0 || n > len(d.Rest) {
		d.Fail(ErrMalformed)
		return 0
	}
	return n
}

// View reads bytes that are part of the row, and die with it.
func (d *Decoder) View() []byte {
	n := d.Length()
	view := d.Rest[:n]
	d.Rest = d.Rest[n:]
	return view
}

// Text reads a string.
func (d *Decoder) Text() string { return string(d.View()) }

// Bytes reads a copy of some bytes, or nil for none.
func (d *Decoder) Bytes() []byte { return append([]byte(nil), d.View()...) }

// Flag reads a truth value.
func (d *Decoder) Flag() bool { return d.Number() != 0 }

// Time reads a time.
func (d *Decoder) Time() time.Time {
	if seconds := d.Number(); seconds != 0 {
		return time.Unix(int64(seconds), 0).UTC()
	}
	return time.Time{}
}

// Splice reads a value that was written against base. It gives nil for an empty one.
func (d *Decoder) Splice(base []byte) []byte {
	start, removed, added := d.Number(), d.Number(), d.View()
	if start < 0 || removed < 0 || removed > len(base)-start {
		d.Fail(ErrMalformed)
		return nil
	}
	if removed == len(base) && len(added) == 0 {
		return nil
	}
	return bytes.Join([][]byte{base[:start], added, base[start+removed:]}, nil)
}

// Item calls fields, which reads as far into the next item as it knows.
func (d *Decoder) Item(fields func()) {
	item := d.View()
	after := d.Rest
	d.Rest = item
	if fields(); d.Err == nil {
		d.Rest = after
	}
}

// ReadList reads items, and gives nil for none.
func ReadList[T any](d *Decoder, fields func() T) []T {
	count := d.Length()
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for i := range items {
		d.Item(func() { items[i] = fields() })
	}
	return items
}

// Texts reads strings.
func (d *Decoder) Texts() (texts []string) {
	for range d.Length() {
		texts = append(texts, d.Text())
	}
	return texts
}

// Numbers reads numbers.
func (d *Decoder) Numbers() (numbers []int) {
	for range d.Length() {
		numbers = append(numbers, d.Number())
	}
	return numbers
}

// OneOf reads a value that was written as its place in values.
func OneOf[T any](d *Decoder, values []T) T {
	i := d.Number()
	if i < 0 || i >= len(values) {
		d.Fail(ErrMalformed)
		i = 0
	}
	return values[i]
}
