package index

import (
	"math"
	"math/rand/v2"
	"path/filepath"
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
	hashes := []uint64{0, 1 << 32, 2 << 32, 7 << 32, 1 << 63, math.MaxUint64}
	var all []Hashed
	err := file.Update(t.Context(), func(tx *db.Tx) error {
		x := In(tx)
		for number := 1; number < 12_000; {
			var added []Hashed
			for range 1 + random.IntN(1<<random.IntN(12)) {
				added, number = append(added, Hash(hashes[random.IntN(1+random.IntN(len(hashes)))], number)), number+1
			}
			all = append(all, added...)
			x.AddHashes(IDs, added)
		}
		x.ForgetHashes(Span(3000, 5000))
		slices.Sort(all)
		for choice := range 1 << len(hashes) {
			wanted := []Hashed{Hash(3<<32, 0)}
			for i, hash := range hashes {
				if choice>>i&1 == 1 {
					wanted = append(wanted, Hash(hash, 9000))
				}
			}
			slices.Sort(wanted)
			want := slices.DeleteFunc(slices.Clone(all), func(h Hashed) bool {
				return h.Number() >= 3000 && h.Number() < 5000 || !slices.ContainsFunc(wanted, h.SameHash)
			})
			if got := x.FindHashes(IDs, wanted); !slices.Equal(got, want) {
				t.Errorf("%x: found %d entries, want %d", wanted, len(got), len(want))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
