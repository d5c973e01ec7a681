package lex

import (
	"slices"
	"strings"
	"testing"
)

func TestTokensAreTheSameInBothDirections(t *testing.T) {
	for text, want := range map[string]string{
		"INV-0042, 3x": "INV 0042 3 x", "déjà vu": "déjà vu", "合计12元": "合 计 12 元", "٣٤ kg": "٣٤ kg", " -- ": "", "a\xffb": "a b",
	} {
		var forwards, backwards []string
		for token := range All(text) {
			forwards = append(forwards, token.Text(text))
		}
		for token := Before(text, len(text), len(text)); token.Class != Gap; token = Before(text, token.Start, len(text)) {
			backwards = slices.Insert(backwards, 0, token.Text(text))
		}
		if strings.Join(forwards, " ") != want || !slices.Equal(forwards, backwards) {
			t.Errorf("%q gives %q forwards and %q backwards", text, forwards, backwards)
		}
	}
}

func TestReach(t *testing.T) {
	const text = "ab   cd"
	if After(text, 2, 2) != (Token{}) || After(text, 2, 3).Text(text) != "cd" {
		t.Error("After does not reach over exactly three spaces")
	}
	if Before(text, 5, 2) != (Token{}) || Before(text, 5, 3).Text(text) != "ab" {
		t.Error("Before does not reach over exactly three spaces")
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]int{"0042": 42, "12345": -1, "٣٤": -1, "ab": -1} {
		if got := After(text, 0, 0).Number(text, 4); got != want {
			t.Errorf("%s gives %d, want %d", text, got, want)
		}
	}
	if got := DigitsAround("a120b", 2); got != (Token{1, 4, Digit}) {
		t.Errorf("the digits are %v", got)
	}
}
