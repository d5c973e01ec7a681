package index

import (
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/seam/seam/store/internal/db"
)

// TestHashesAreFoundAcrossRowsAndRuns files records under few hashes, so that one hash spans several rows.
func TestHashesAreFoundAcrossRowsAndRuns(t *testing.T) {
	file := db.At(filepath.Join(t.TempDir(), "seam.db"))
	if err := file.CreateIfAbsent(t.Context()); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	hashes := []Hash{0, 1, 2, 7, 1 << 31, math.MaxUint32}
	var all []Entry
	err := file.Update(t.Context(), func(tx *db.Tx) error {
		x := In(tx)
		for number := 1; number < 12_000; {
			var added []Entry
			for range 1 + random.IntN(1<<random.IntN(12)) {
				added, number = append(added, hashes[random.IntN(1+random.IntN(len(hashes)))].Entry(number)), number+1
			}
			all = append(all, added...)
			x.AddHashes(IDs, added)
		}
		x.ForgetHashes(Span(3000, 5000))
		slices.Sort(all)
		for choice := range 1 << len(hashes) {
			wanted, most := []Hash{3}, []int{1, 700, Unlimited}[choice%3]
			for i, hash := range hashes {
				if choice>>i&1 == 1 {
					wanted = append(wanted, hash)
				}
			}
			want := map[Hash][]int{}
			for _, e := range all {
				if isKept := e.Number() < 3000 || e.Number() >= 5000; isKept && slices.Contains(wanted, e.Hash()) && len(want[e.Hash()]) < most {
					want[e.Hash()] = append(want[e.Hash()], e.Number())
				}
			}
			if got := x.Find(IDs, wanted, most); !reflect.DeepEqual(got, want) {
				t.Errorf("%x, at most %d of each: found other records than were filed", wanted, most)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestFile_AddsWhatIsMissingAndReturnsWhatIsShared(t *testing.T) {
	file := db.At(filepath.Join(t.TempDir(), "seam.db"))
	err := errors.Join(file.CreateIfAbsent(t.Context()), file.Update(t.Context(), func(tx *db.Tx) error {
		x := In(tx)
		x.AddHashes(Uniques, []Entry{Hash(1).Entry(1), Hash(2).Entry(5), Hash(9).Entry(7), Hash(9).Entry(8)})
		shared := x.File(Uniques, []Entry{Hash(3).Entry(4), Hash(1).Entry(1), Hash(2).Entry(2), Hash(3).Entry(3), Hash(4).Entry(6), Hash(4).Entry(6)})
		if want := (map[Hash][]int{2: {2, 5}, 3: {3, 4}}); !reflect.DeepEqual(shared, want) {
			t.Errorf("%v are shared, want %v", shared, want)
		}
		if runs := x.runs(Uniques); !slices.Equal(runs, []int{8}) {
			t.Errorf("the runs have %v entries, want each of 8 once", runs)
		}
		return nil
	}))
	if err != nil {
		t.Fatal(err)
	}
}
