package export_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

// add loads values under a schema that has some properties.
func add(h st.Harness, name, properties string, values ...string) {
	options := load.Options{Path: "-", Profile: st.ProfileOf(name, `{"type":"object","properties":{`+properties+`}}`)}
	options.Input.Stdin = strings.NewReader(strings.Join(rows(values...), "\n"))
	st.Must(load.Run(h.T.Context(), h.Store, options))
}

func newSQL(where string) export.Options {
	return export.Options{Scope: export.Scope{New: true, Filter: st.Must(filter.Parse(where))}, Format: export.SQL, Table: "orders"}
}

func nextScript(h st.Harness, where string) string {
	script, _ := exported(h.T, h.Store, newSQL(where))
	return script
}

const (
	zipInteger = `"zip":{"type":"integer"}`
	zipString  = `"zip":{"type":"string"}`
	poString   = `"po":{"type":"string"}`
	someLines  = `"lines":{"type":"array","items":{"type":"object","properties":{"q":{"type":"integer"}}}}`
)

func TestSQL_AGainedFieldKeepsWhatTheUserAdded(t *testing.T) {
	inBoth(t, func(d database) {
		h := st.New(d.t)
		add(h, "order", `"meta":{"type":"object"},`+someLines, `{"po":"PO-1","meta":{"a":1},"lines":[{"q":1},{"q":2}]}`)
		d.run(nextScript(h, ""))
		d.run(`ALTER TABLE orders ADD mine TEXT; ALTER TABLE orders_lines ADD mine TEXT; UPDATE orders SET mine = 'a'; UPDATE orders_lines SET mine = 'b';
			CREATE VIEW report AS SELECT o.mine AS x, l.mine AS y FROM orders o JOIN orders_lines l USING (seam_record); CREATE INDEX by_meta ON orders (meta);`)
		if d.isPostgres {
			d.run("GRANT SELECT ON orders TO PUBLIC")
		}
		add(h, "order", `"meta":{"type":"object","properties":{"a":{"type":"integer"}}},`+poString+","+someLines, `{"po":"PO-2"}`)
		d.fill(h.Store, newSQL(""))
		d.want("SELECT po, meta, meta_a, seam_extra FROM orders ORDER BY seam_record", `PO-1|{"a":1}|1|`, "PO-2|||")
		d.want("DROP INDEX by_meta; SELECT * FROM report", "a|b", "a|b")
		if d.isPostgres {
			d.want("SELECT has_table_privilege('public', 'orders', 'SELECT')", "t")
		}

		add(h, "order", `"mine":{"type":"string"},"more":{}`, `{"mine":"the model's"}`)
		script := nextScript(h, "")
		d.refuses(script, "orders.mine")
		d.run("ALTER TABLE orders RENAME mine TO ours;\n" + script)
		d.want("SELECT ours, mine FROM orders ORDER BY seam_record", "a|", "|", "|the model's")
	})
}

func TestSQL_AChangeOfTypeAltersNoValue(t *testing.T) {
	inBoth(t, func(d database) {
		h := st.New(d.t)
		add(h, "order", zipInteger, `{"zip":90210}`)
		d.run(nextScript(h, ""))
		add(h, "order", zipString+","+poString, `{"zip":"02134"}`)
		script := nextScript(h, "")
		// Each database can keep one of these across the change.
		d.run("CREATE VIEW zips AS SELECT zip FROM orders; CREATE INDEX by_zip ON orders (zip);")
		obstacle, kept := "DROP INDEX by_zip;", "SELECT count(*) FROM zips WHERE zip = '02134'"
		if d.isPostgres {
			obstacle, kept = "DROP VIEW zips;", "SELECT count(*) FROM pg_indexes WHERE schemaname = current_schema AND indexname = 'by_zip'"
		}
		d.refuses(script, "run this again")
		d.run(obstacle + "\n" + script + script)
		d.want("SELECT zip FROM orders ORDER BY seam_record", "90210", "02134")
		d.want(kept, "1")
	})
}

func TestSQL_ATableKeepsItsSchema(t *testing.T) {
	inBoth(t, func(d database) {
		h, elsewhere, namesake := st.New(d.t), st.New(d.t), st.New(d.t)
		add(h, "order", zipString+","+poString, `{"zip":"1"}`)
		d.run(nextScript(h, ""))
		add(h, "pay", `"salary":{}`, `{"salary":5000}`)
		_, err := export.ToWriter(d.t.Context(), h.Store, io.Discard, "", newSQL(""))
		st.WantError(d.t, err, "--where 'schema:order' or --where 'schema:pay'")
		d.refuses(nextScript(h, "schema:pay"), "another schema")
		add(elsewhere, "pay", zipString, `{"zip":"2"}`)
		d.refuses(nextScript(elsewhere, ""), "another schema")
		add(namesake, "order", zipString+`,"salary":{}`, `{"zip":"3"}`)
		d.refuses(nextScript(namesake, ""), "another schema")

		st.Check(d.t, upkeep.Purge(d.t.Context(), h.Store, h.Where("schema:order")))
		d.run(nextScript(h, "schema:order"))
		d.want("SELECT count(*) FROM orders", "0")
	})
}

func TestSQL_AColumnKeepsItsMeaningAcrossStores(t *testing.T) {
	inBoth(t, func(d database) {
		h, nested, narrower, other := st.New(d.t), st.New(d.t), st.New(d.t), st.New(d.t)
		add(h, "order", `"a_b":{},`+zipString, `{"a_b":"flat"}`)
		d.run(nextScript(h, ""))
		add(nested, "order", `"a":{"type":"object","properties":{"b":{}}}`, `{"a":{"b":"nested"}}`)
		d.refuses(nextScript(nested, ""), "orders.a_b")
		add(narrower, "order", zipInteger, `{"zip":1}`)
		d.want(nextScript(narrower, "")+"SELECT zip FROM orders WHERE zip = '1';", "1")
		add(other, "order", `"zip":{"type":"boolean"}`, `{"zip":true}`)
		d.refuses(nextScript(other, ""), "orders.zip")
	})
}

func TestSQL_ADailyScriptHasOnlyWhatHappened(t *testing.T) {
	inBoth(t, func(d database) {
		h := st.New(d.t)
		var values []string
		for n := range 4000 {
			values = append(values, []string{fmt.Sprintf(`{"zip":%d}`, n), "no answer"}[n%2])
		}
		add(h, "order", zipInteger+","+someLines, values...)
		d.run(nextScript(h, "/zip>=0"))
		h.Decide("record:1", review.Discard())
		h.Decide("record:3", review.Note("seen"))
		script, summary := exported(d.t, h.Store, newSQL("/zip>=0"))
		st.Equal(d.t, []any{summary.Records, st.Numbers(summary.Withdrawn), len(script) < 8000}, []any{1, []int{1}, true})
		d.run(script)
		d.want("SELECT count(*), max(seam_note) FROM orders", "1999|seen")

		d.run("DROP TABLE orders_lines")
		d.refuses(nextScript(h, "/zip>=0"), "Export once without --new")
	})
}

func TestSQL_ARefusedRowUndoesTheRest(t *testing.T) {
	inBoth(t, func(d database) {
		h := st.New(d.t)
		add(h, "order", someLines, `{"lines":[{"q":1}]}`)
		d.run(nextScript(h, "") + "CREATE UNIQUE INDEX by_q ON orders_lines (q);")
		add(h, "order", someLines, `{"lines":[{"q":1}]}`)
		d.refuses(nextScript(h, ""), "constraint")
	})
}

func TestSQL_ChangesNothingIfSQLiteGoesOnWithoutItsLock(t *testing.T) {
	d, h := newDatabase(t, false), st.New(t)
	add(h, "order", zipInteger, `{"zip":1}`)
	d.run(nextScript(h, ""))
	add(h, "order", zipInteger, `{"zip":2}`)
	nextScript(h, "")
	add(h, "order", zipInteger, `{"zip":3}`)
	_, err := d.try(".bail off\n" + strings.Replace(nextScript(h, ""), "BEGIN IMMEDIATE", "BEGIN LOCKED", 1))
	st.Equal(t, err != nil, true)
	d.want("SELECT zip FROM orders;", "1")
}

func TestNew_WithdrawsARecordThatLeavesTheFilter(t *testing.T) {
	h := st.New(t)
	add(h, "order", zipInteger, `{"zip":1}`, `{"zip":1}`)
	scope := export.Scope{New: true, Filter: st.Must(filter.Parse("/zip:1"))}
	h.Export(scope)
	h.Decide("record:2", review.Set("/zip", st.Raw("2")))
	st.Equal(t, h.Export(scope).Withdrawn, []int{2})
	st.Equal(t, len(h.Export(scope).Withdrawn), 0)
}

func TestSQL_RepeatsAFileOnlyIntoATableThatIsNoNewer(t *testing.T) {
	inBoth(t, func(d database) {
		h := st.New(d.t)
		add(h, "order", zipInteger, `{"zip":1}`)
		_, lost := exported(d.t, h.Store, onlyNew)
		h.Decide("", review.Set("/zip", st.Raw("2")))
		again, _ := exported(d.t, h.Store, export.Options{Scope: export.Scope{Repeat: lost.Event}, Format: export.SQL, Table: "orders"})
		d.want(again+"SELECT zip FROM orders;", "1")
		d.want(nextScript(h, "")+"SELECT zip FROM orders;", "2")
		d.refuses(again, "a later export")
	})
}

func TestSQL_TakesOverTheTablesOfAnEarlierRelease(t *testing.T) {
	inBoth(t, func(d database) {
		h := st.New(d.t)
		packed := st.Must(os.ReadFile("../testdata/format-2.db.gz"))
		h.Write("seam.db", string(st.Must(io.ReadAll(st.Must(gzip.NewReader(bytes.NewReader(packed)))))))
		h = h.As("alice")
		h.Recheck("schema:order", review.RecheckOptions{
			Schema:     st.WithSchema(`{"type":"object","properties":{"currency":{"enum":["USD","EUR"]},"total":{},` + poString + `}}`).Schema,
			SchemaName: "order",
		})
		script := nextScript(h, "schema:order")
		d.run(script)
		want, id := d.content(), d.run("SELECT seam_store FROM seam_deliveries")

		// These are as that release left them, with rows that have since changed.
		earlier := func(vendor string, record int) {
			d.run(fmt.Sprintf(`DROP TABLE orders_lines; DROP TABLE orders; DROP TABLE IF EXISTS seam_deliveries; DROP TABLE IF EXISTS seam_columns;
				CREATE TABLE orders (seam_store TEXT, seam_record BIGINT, currency TEXT, total NUMERIC, issued DATE, vendor %s, PRIMARY KEY (seam_store, seam_record));
				CREATE TABLE orders_lines (seam_store TEXT, seam_record BIGINT, seam_item BIGINT, qty BIGINT, PRIMARY KEY (seam_store, seam_record, seam_item));
				INSERT INTO orders VALUES ('%s', %d, 'EUR', 7, '2020-01-01', NULL); INSERT INTO orders_lines VALUES ('%[2]s', %[3]d, 1, 7);`, vendor, id, record))
		}
		approved := h.Where("schema:order state:approved").At(0)
		earlier("BIGINT", approved)
		d.refuses(script, "orders.vendor")
		earlier("TEXT", 1000)
		d.refuses(script, "restored from a backup")
		add(h, "later", poString, `{"po":"never exported"}`)
		earlier("TEXT", h.Where("schema:later").At(0))
		second, _ := exported(d.t, h.Store, export.Options{Scope: export.Scope{Filter: filter.Where("schema", "order")}, Format: export.SQL, Table: "orders"})
		d.refuses(second, "seam: the table orders")
		earlier("TEXT", h.Where("schema:none state:approved").At(0))
		d.refuses(script, "another schema")
		earlier("TEXT", approved)
		d.run(script)
		st.Equal(d.t, d.content(), want)
	})
}
