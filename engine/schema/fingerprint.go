package schema

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/tree"
)

// A fingerprint holds all that the keywords at a place can see of a value, so the library gives
// the same answers for two values with the same fingerprint. It decides nothing itself.

// maxPlainNumber is the length of the longest number that is told apart by less than its text.
const maxPlainNumber = 40

// appendFingerprint reports false for a value that has no fingerprint.
func (p *place) appendFingerprint(dst []byte, value *tree.Node, children []child) ([]byte, bool) {
	dst = append(appendCount(dst, p.id), byte(value.Kind))
	switch value.Kind {
	case tree.Null:
		return dst, true
	case tree.Bool:
		return append(dst, value.Text...), true
	case tree.Number:
		return p.appendNumber(dst, value.Text), true
	case tree.String:
		return p.appendString(dst, value.Text), !p.content
	case tree.Array:
		dst = appendRank(dst, p.itemCounts, len(children))
		return p.appendChildren(dst, value, children), !p.whole
	default:
		dst = appendRank(dst, p.memberCounts, len(children))
		return p.appendChildren(dst, value, children), !p.whole && !p.hidesRepeat(value, children)
	}
}

func appendCount(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendBool(dst []byte, b bool) []byte {
	if b {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// appendRank appends where n stands among the bounds.
func appendRank(dst []byte, bounds []int, n int) []byte {
	if len(bounds) == 0 {
		return dst
	}
	below, equal := slices.BinarySearch(bounds, n)
	return appendBool(appendCount(dst, below), equal)
}

// appendNumber appends the decimal places and the rank among the bounds. Rounding to float64
// keeps the order of numbers that stay apart; one that lands on a bound is told by its text.
func (p *place) appendNumber(dst []byte, text string) []byte {
	exact := p.digits || len(text) > maxPlainNumber || strings.IndexByte(text, 'e') >= 0 || strings.IndexByte(text, 'E') >= 0
	below := 0
	if !exact && len(p.bounds) > 0 {
		nearest, _ := strconv.ParseFloat(text, 64) // short and without an exponent, so in range
		below, exact = slices.BinarySearch(p.bounds, nearest)
	}
	if dst = appendBool(dst, exact); exact {
		return append(dst, text...)
	}
	_, fraction, _ := strings.Cut(text, ".")
	return appendCount(appendCount(dst, below), min(len(strings.TrimRight(fraction, "0")), p.decimals+1))
}

func (p *place) appendString(dst []byte, text string) []byte {
	if len(p.texts) > 0 {
		dst = appendCount(dst, p.texts[text])
	}
	if len(p.lengths) > 0 {
		dst = appendRank(dst, p.lengths, utf8.RuneCountInString(text))
	}
	for _, check := range p.formats {
		dst = appendBool(dst, check(text))
	}
	return appendMatches(dst, p.patterns, text)
}

func appendMatches(dst []byte, patterns []*pattern, text string) []byte {
	for _, pattern := range patterns {
		dst = appendBool(dst, pattern.matches(text))
	}
	return dst
}

// appendChildren appends each child's slot and answers. Unless contains counts them, a run of
// children that look alike says no more than the first of them.
func (p *place) appendChildren(dst []byte, value *tree.Node, children []child) []byte {
	previous := len(dst)
	for i := range children {
		start, child := len(dst), &children[i]
		dst = append(appendCount(dst, child.slot.id), child.answers...)
		if child.slot.id == 0 && value.Kind == tree.Object {
			dst = appendMatches(append(dst, child.keyAnswers...), p.keyPatterns, value.Children[i].Key)
		}
		if child.slot.id == 0 && !p.counted && bytes.Equal(dst[previous:start], dst[start:]) {
			dst = dst[:start]
		} else {
			previous = start
		}
	}
	return dst
}

// hidesRepeat reports whether an object repeats a key in a way that its fingerprint does not
// show. The library sees only the last member with that key.
func (p *place) hidesRepeat(value *tree.Node, children []child) bool {
	var room [16]string
	keys := room[:0]
	for i := range children {
		if children[i].slot.id == 0 || len(p.memberCounts) > 0 {
			keys = append(keys, value.Children[i].Key)
		}
	}
	slices.Sort(keys)
	return len(slices.Compact(keys)) < len(keys)
}
