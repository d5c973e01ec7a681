package python

import (
	"testing"

	"github.com/seam/seam/engine/internal/edit"
)

// printed gives the JSON of each text, or "" where that is not one value.
var printed = map[string]string{
	`{'a': None, 'b': (True, 1.5), 'c': "it's"}`:    `{"a":null,"b":[true,1.5],"c":"it's"}`,
	`Choice(index=0, message=Message(text='a\nb'))`: `{"index":0,"message":{"text":"a\nb"}}`,
	`role='user' n=2`:                                `{"role":"user","n":2}`,
	`Part(text=('one '` + "\n" + `  'two'))`:         `{"text":"one two"}`,
	`A(role=<Role.USER: 'user'>, why=<Why.STOP: 1>)`: `{"role":"user","why":"Why.STOP"}`,
	`A(x=[1, <... 3 more items ...>], y=b'ab')`:      `{"x":` + Unknown + `,"y":` + Unknown + `}`,
	`A(text='cut`:     "",
	`A(x=1) and more`: "",
}

func TestParse(t *testing.T) {
	for text, want := range printed {
		root, ok := Parse(text)
		if ok != (want != "") || ok && string(root.JSON()) != want {
			t.Errorf("%s gives %s, %v", text, root.JSON(), ok)
		}
	}
}

func TestOpens(t *testing.T) {
	for text, want := range map[string]Opening{
		`{"a": 1}`: Other, `Here it is`: Other, `print(1)`: Other, `[{'a': 1}]`: Dict, `Choice(index=0)`: Object, `id='x'`: Object,
	} {
		if got := Opens(text); got != want {
			t.Errorf("%s opens as %d, want %d", text, got, want)
		}
	}
}

func TestEndsInString(t *testing.T) {
	for text, want := range map[string]bool{`A(text='it is `: true, `{'a': "x`: true, `A(text='x', n=`: false, `x = 1, isn't it`: false} {
		if EndsInString(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

// FuzzExtract checks that the edits leave just the answer, whichever child of the value that is.
func FuzzExtract(f *testing.F) {
	for text := range printed {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, ok := Parse(text)
		if !ok {
			return
		}
		for _, child := range root.Children {
			answer := child.Text
			if child.IsContainer() {
				answer = string(child.JSON())
			}
			if got := edit.Apply(text, 0, len(text), Extract(text, answer)); got != answer {
				t.Fatalf("%q is left of %q, want %q", got, text, answer)
			}
		}
	})
}
