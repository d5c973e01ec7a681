package load_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
)

// labels returns a line with no id for each letter, in which s is spam.
func labels(letters string) (text string) {
	for _, letter := range letters {
		text += fmt.Sprintf(`{"response":{"spam":%t}}`+"\n", letter == 's')
	}
	return text
}

func TestACopyIsSkippedUnlessItCouldBeChance(t *testing.T) {
	long := `{"response":"` + strings.Repeat("word ", 100) + `"}` + "\n"
	for text, isSkipped := range map[string]bool{
		labels("shs"):                      false,
		labels(strings.Repeat("h", 5000)):  false,
		labels(strings.Repeat("shh", 100)): true,
		long:                               false,
		long + labels("s"):                 true,
		st.Lines("1"):                      true,
		"id,response\na,1\n":               true,
		"response\n1\n2\n":                 false,
	} {
		h := st.New(t)
		extension := map[bool]string{true: ".jsonl", false: ".csv"}[text[0] == '{']
		first, second := h.Load(h.Write("a"+extension, text)), h.Load(h.Write("b"+extension, text))
		if second.Skipped+second.Records != first.Records || isSkipped != (second.Records == 0) {
			t.Errorf("%.60q: got %+v", text, second)
		} else if !isSkipped {
			wantRemark(t, second, "same content as batch 1")
		}
	}
}

func TestAGzippedCopyIsSkipped(t *testing.T) {
	h := st.New(t, st.Accepted, st.Repaired)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	st.Must(packer.Write([]byte(st.Lines(st.Accepted, st.Repaired))))
	st.Check(t, packer.Close())
	st.Equal(t, h.Load(h.Write("in.jsonl.2.gz", packed.String())).Skipped, 2)
}

func TestFoldersOfOneResponsePerFile(t *testing.T) {
	h := st.New(t)
	loadFolder := func(name, letters string) []int {
		for i, letter := range letters {
			h.Write(fmt.Sprintf("%s/%d.txt", name, i), fmt.Sprintf(`{"spam":%t}`, letter == 's'))
		}
		summary := h.Load(filepath.Join(filepath.Dir(h.Path()), name))
		return []int{summary.Records, summary.Skipped}
	}
	st.Equal(t, loadFolder("first", "sssh"), []int{4, 0})
	st.Equal(t, loadFolder("second", "shss"), []int{4, 0})
	st.Equal(t, loadFolder("third", "ssss"), []int{4, 0}) // each file is in one of the others
	st.Equal(t, loadFolder("copy-of-first", "ssshs"), []int{1, 4})
	st.Equal(t, loadFolder("alone", "s"), []int{1, 0})
}

func TestAReplyIsKnownAloneAndInItsFolder(t *testing.T) {
	const reply = `{"id":"c-1","object":"chat.completion","choices":[{"message":{"content":"[1]"},"finish_reason":"stop"}]}` + "\n"
	for _, order := range [][]string{{"in", "in/a.json"}, {"in/a.json", "in"}} {
		h := st.New(t)
		h.Write("in/a.json", reply)
		for _, name := range order {
			h.Load(filepath.Join(filepath.Dir(h.Path()), name))
		}
		h.WantMatches("", 1)
	}
}

func TestAForcedLoadThatWasCancelledIsFinishedByAPlainOne(t *testing.T) {
	const count = 6000
	h := st.New(t, slices.Repeat([]string{st.Accepted}, count)...)
	path := filepath.Join(filepath.Dir(h.Path()), "in.jsonl")
	ctx, cancel := context.WithCancel(t.Context())
	_, _ = load.Run(ctx, h.Store, load.Options{Path: path, Again: true, Progress: func(store.Progress) { cancel() }})
	h.Load(path)
	st.Equal(t, h.Where("").Len(), 2*count)
}
