package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/tree"
)

// FuzzMembers holds the scanner to what jsontext takes for an object, and to gjson's members of it.
func FuzzMembers(f *testing.F) {
	const object = `{ "id" :7, "response":"a\"\n\ud83d" , "":null,"n":-1.5e3,"tags":[{"a":"}"}],"ok":true }{`
	for i := range object {
		f.Add(object[:i])
		f.Add(object[:i] + object[i+1:])
		f.Add(object[:i] + "," + object[i:])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !strings.HasPrefix(text, "{") {
			return
		}
		s := memberScanner{finder: newRoleFinder(Fields{})}
		o, err := s.scan([]byte(text))
		size := len(o.text)
		value, wantErr := jsontext.NewDecoder(strings.NewReader(text), lenient...).ReadValue()
		if (err == nil) != (wantErr == nil) || size != len(value) {
			t.Fatalf("%q gives %d, %v; want %d, %v", text, size, err, len(value), wantErr)
		}
		var got, want []string
		for _, m := range o.members {
			got = append(got, string(m.value))
		}
		for _, member := range gjson.ParseBytes(value).ForEach {
			want = append(want, member.Raw)
		}
		if err == nil && !slices.Equal(got, want) {
			t.Fatalf("%q has the values %q, want %q", text, got, want)
		}
	})
}

func TestJudge_ReusedBlocksChangeNoResponse(t *testing.T) {
	response := func(i int) string {
		size := i * i % 3000
		if i%500 == 0 {
			size = blockBytes / 3 // so that the window outgrows its block, and comes back
		}
		return strings.Repeat(fmt.Sprint(i, "\n"), size)
	}
	const count = 1500
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"response":%s}`+"\n", tree.Quote(response(i)))
	}
	items, err := readPipe(strings.NewReader(lines.String()), Options{})
	if err != nil || len(items) != count {
		t.Fatalf("got %d items, %v", len(items), err)
	}
	for i, item := range items {
		if item.Response.Text != response(i) {
			t.Fatalf("response %d is %.40q", i, item.Response.Text)
		}
	}
}
