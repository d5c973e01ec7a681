package upkeep

import (
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// forgetIdleFixes takes out of the stored settings each saved fix that mends no stored record,
// since its text may have come from one that was purged.
// The settings keep their key, so the next load with that fix in seam.toml stores it again.
func forgetIdleFixes(t *store.Tx) {
	changed := map[string]store.Profile{}
	for key, row := range t.DB.Rows(db.Profiles, nil) {
		profile := db.Decode[store.Profile](t.DB, row)
		before := len(profile.Settings.Fixes)
		profile.Settings.Fixes = slices.DeleteFunc(profile.Settings.Fixes, func(fix engine.Fix) bool {
			return t.Index.LookUp(index.Of(filter.Rule, index.Clip(engine.SavedFixPrefix+fix.Name))).IsEmpty()
		})
		if len(profile.Settings.Fixes) < before {
			changed[string(key)] = profile
		}
	}
	for key, profile := range changed {
		t.DB.Put(db.Profiles, []byte(key), db.EncodeJSON(profile))
	}
}
