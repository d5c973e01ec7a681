package syntax

import (
	"strings"
	"testing"
)

func TestWhatBareTextIs(t *testing.T) {
	for want, texts := range map[string]string{
		"": "plain words;rock and roll;and/or;2023-2024;C++;R&D;what? now;Acme (UK);report.pdf;J.R.R;time for tea;" +
			"https://a.example/b?c=d;a+b@c.example;3/4/2026;2026-03-04T10:00:00+01:00;+44 (20) 7946-0000",
		"code":                           "total();rows[0](1);order?.total;new Date;x for x in xs;!done;f'a';0xFF;12n;a - b;Status.OK",
		"an expression":                  "2*3;a = b;2 × 3;6÷2;a + b;5% +$2;x - 1;3- x;1/2;x / $2;-(1);a || b;a && b;a ? b;a < b",
		"several numbers or part of one": "1.5e;12 34",
		"a fragment":                     "a: b;a];it';tru;null at best;a (b;--",
	} {
		for text := range strings.SplitSeq(texts, ";") {
			if got := new(Parser).notText(text); got != want {
				t.Errorf("%s is taken for %q, want %q", text, got, want)
			}
		}
	}
}
