package load_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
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

// Logs grow, are renamed and are copied at random, and are loaded now alone and now with their folder.
func TestEachLineLoadsOnce(t *testing.T) {
	for seed := range uint64(12) {
		h, random := st.New(t), rand.New(rand.NewPCG(seed, 0))
		folder := filepath.Dir(h.Write("in/0.jsonl", ""))
		names, lines := []string{"0.jsonl"}, 0
		padding := strings.Repeat("x", []int{0, 300, 20_000}[seed%3]) // files then start alike
		for step := 1; step <= 30; step++ {
			i, fresh := random.IntN(len(names)), fmt.Sprintf("%d-%d.jsonl", random.IntN(10), step)
			path := filepath.Join(folder, names[i])
			text := string(st.Must(os.ReadFile(path)))
			switch random.IntN(6) {
			case 0, 1:
				for range 1 + random.IntN(4) {
					lines++
					text += fmt.Sprintf(`{"source":"%s","id":"r","response":"[%d]"}`+"\n", padding, lines)
				}
				h.Write("in/"+names[i], text)
			case 2:
				names[i] = fresh
				st.Check(t, os.Rename(path, filepath.Join(folder, fresh)))
			case 3:
				names = append(names, fresh)
				h.Write("in/"+fresh, []string{text, ""}[random.IntN(2)])
				h.Load(folder) // before either grows, as two files that only start alike both load whole
			case 4:
				h.Load(path)
			default:
				h.Load(folder)
			}
		}
		h.Load(folder)
		seen := map[string]bool{}
		for record, err := range h.Records(t.Context(), h.Where("")) {
			seen[st.Must(record, err).Response.Text] = true
		}
		st.Equal(t, []int{len(seen), h.Where("").Len()}, []int{lines, lines})
	}
}

func TestTheFirstLinesOfALoadedFileAreSkipped(t *testing.T) {
	for _, format := range []struct{ name, header, line string }{
		{"a.jsonl", "", `{"id":"r","response":"[%d]"}` + "\n"}, {"a.jsonl", "", `{"response":"[%d]"}` + "\r\n"}, {"a.csv", "id,response\r\n", "r,[%d]\r\n"},
		{"a.csv", "response,note\n", "%d,\n"},
	} {
		first := func(count int) string {
			lines := []string{format.header}
			for i := range count {
				lines = append(lines, fmt.Sprintf(format.line, i))
			}
			return strings.Join(lines, "")
		}
		const all = 10_000
		h := st.New(t)
		h.Load(h.Write(format.name, first(all)))
		for _, count := range []int{10, 37, 512, 513, 8192, all - 1} {
			summary := h.Load(h.Write("head-"+format.name, first(count)))
			st.Equal(t, []int{summary.Records, summary.Skipped}, []int{0, count})
		}
		st.Equal(t, h.Load(h.Write("head-"+format.name, first(all-1)+fmt.Sprintf(format.line, -1))).Records, 1)
		st.Equal(t, h.Load(h.Write("other-"+format.name, first(36)+fmt.Sprintf(format.line, 99))).Records, 37)
	}
}

func TestFirstLinesThatMayBeAnotherRunLoad(t *testing.T) {
	h, text := st.New(t), ""
	for i := range 40 {
		text += fmt.Sprintf(`{"id":"request-%d","response":{"spam":%t}}`+"\n", i, i%9 == 0)
	}
	h.Load(h.Write("monday.jsonl", text))
	summary := h.Load(h.Write("tuesday.jsonl", strings.Join(strings.SplitAfter(text, "\n")[:20], "")))
	st.Equal(t, summary.Records, 20)
	wantRemark(t, summary, "same content as batch 1")
}
