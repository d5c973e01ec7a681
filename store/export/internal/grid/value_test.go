package grid

import (
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

func treeOf(cell Cell) tree.Node {
	node := tree.Node{Kind: cell.Kind}
	if !node.IsContainer() {
		node.Text = cell.Text
		return node
	}
	for key, value := range cell.Children() {
		child := treeOf(value)
		child.Key = key
		node.Children = append(node.Children, child)
	}
	return node
}

func FuzzCellOf_AgreesWithTheParser(f *testing.F) {
	for _, text := range []string{`1`, `""`, `null`, `[]`, `[0]`, `[[],{}]`, `{"":null}`, `{"a\"]":["\\",-1.50e3,true,{"é\n":false}],"b":0}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := engine.Parse(text)
		if err != nil {
			return
		}
		if got, want := treeOf(CellOf(parsed.JSON())), string(parsed.JSON()); string(got.JSON()) != want {
			t.Errorf("got %s, want %s", got.JSON(), want)
		}
	})
}
