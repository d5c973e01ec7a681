package store_test

import (
	"slices"
	"testing"

	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
)

func TestTotals_CountADocumentOnceAmongThousandsThatAreHeld(t *testing.T) {
	const documents = 2600
	h := st.New(t)
	loadBills(h, narrowBill, false, slices.Concat(day("own", 1, documents), day("own", 1.5, documents))...)
	for range 2 { // the second time, the documents are known
		totals := st.Must(store.Read(t.Context(), h.Store, func(tx *store.Tx) (store.Totals, error) { return tx.Totals(tx.All()), nil }))
		if totals.Open != 2*documents || totals.Held != documents || totals.Documents != documents {
			t.Errorf("the totals are %+v", totals)
		}
	}
}
