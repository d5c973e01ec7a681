package export_test

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

// database is an empty one, behind its real command-line client.
type database struct {
	t          *testing.T
	isPostgres bool
	client     []string
	env        []string
}

// inBoth runs a test in SQLite, and in the server that SEAM_TEST_POSTGRES names. .ci/databases provides both.
func inBoth(t *testing.T, test func(database)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(newDatabase(t, false)) })
	t.Run("postgres", func(t *testing.T) { test(newDatabase(t, true)) })
}

func newDatabase(t *testing.T, isPostgres bool) database {
	t.Helper()
	server := os.Getenv("SEAM_TEST_POSTGRES")
	if !isPostgres {
		if _, err := exec.LookPath("sqlite3"); err != nil && server == "" {
			t.Skip("there is no sqlite3")
		}
		return database{t: t, client: []string{"sqlite3", "-bail", "-init", os.DevNull, filepath.Join(t.TempDir(), "books.db")}}
	}
	if server == "" {
		t.Skip("SEAM_TEST_POSTGRES is not set")
	}
	name := "seam_" + strings.ToLower(rand.Text())
	// The script must not depend on these settings having their defaults.
	options := "PGOPTIONS=-c standard_conforming_strings=off -c datestyle=ISO,DMY -c client_min_messages=warning -c timezone=UTC -c search_path=" + name
	d := database{t, true, []string{"psql", "-XqAt", "-v", "ON_ERROR_STOP=1", server}, []string{options, "PGCLIENTENCODING=LATIN1"}}
	d.run("CREATE SCHEMA " + name)
	t.Cleanup(func() { d.run("DROP SCHEMA " + name + " CASCADE") })
	return d
}

func (d database) try(script string) (string, error) {
	cmd := exec.Command(d.client[0], d.client[1:]...)
	cmd.Stdin, cmd.Env = strings.NewReader(script), append(os.Environ(), d.env...)
	out, err := cmd.CombinedOutput()
	return strings.TrimSuffix(string(out), "\n"), err
}

func (d database) run(script string) string {
	d.t.Helper()
	out, err := d.try(script)
	if err != nil {
		d.t.Fatalf("%v: %.1000s\nin\n%.3000s", err, out, script)
	}
	return out
}

func (d database) fill(s *store.Store, options export.Options) export.Summary {
	d.t.Helper()
	options.Format, options.Table = export.SQL, "orders"
	script, summary := exported(d.t, s, options)
	for range 2 {
		st.Equal(d.t, d.run(script), "")
	}
	return summary
}

func (d database) want(query string, rows ...string) {
	d.t.Helper()
	st.Equal(d.t, d.run(query), strings.Join(rows, "\n"))
}

const orderSchema = `{"type":"object","properties":{
	"n":{"type":"integer"}, "total":{"type":["number","null"]}, "paid":{"type":"boolean"}, "text":{"type":"string"},
	"day":{"type":"string","format":"date"}, "at":{"type":"string","format":"date-time"},
	"vendor":{"type":"object","properties":{"name":{"type":"string"}}}, "tags":{"type":"array","items":{"type":"string"}},
	"lines":{"type":"array","items":{"type":"object","properties":{"price":{"type":"number"},
		"taxes":{"type":"array","items":{"type":"object","properties":{"rate":{"type":"number"}}}}}}}}}`

func TestSQL_FollowsTheStore(t *testing.T) {
	for name, scope := range map[string]export.Scope{"all": {}, "new": {New: true}} {
		t.Run(name, func(t *testing.T) {
			inBoth(t, func(d database) {
				t := d.t
				h := st.Harness{T: t, Store: loaded(t, orderSchema, rows(
					`{"n":1,"vendor":{"name":"Acme"},"tags":["a"],"lines":[{"price":1.5,"taxes":[{"rate":7},{"rate":19}]},{"price":2}]}`,
					`{"n":2,"lines":[{"price":3,"taxes":[{"rate":5}]}]}`, `{"n":3.0,"lines":[{"price":4}]}`)...)}
				options := export.Options{Scope: scope}
				d.fill(h.Store, options)
				d.want("SELECT n, vendor_name, tags, seam_approved_by FROM orders ORDER BY n", `1|Acme|["a"]|engine`, "2|||engine", "3|||engine")
				d.want("SELECT n, seam_item, price FROM orders JOIN orders_lines USING (seam_store, seam_record) ORDER BY 1, 2", "1|1|1.5", "1|2|2", "2|1|3", "3|1|4")
				d.want("SELECT seam_record, seam_item, seam_item_2, rate FROM orders_lines_taxes ORDER BY 1, 2, 3", "1|1|1|7", "1|1|2|19", "2|1|1|5")

				d.run("ALTER TABLE orders ADD COLUMN mine TEXT; UPDATE orders SET mine = 'kept';")
				h.Decide("record:1", review.Set("", st.Raw(`{"n":10,"lines":[{"price":9}]}`)))
				h.Decide("record:2", review.Discard())
				d.fill(h.Store, options)
				d.want("SELECT n, vendor_name, mine FROM orders ORDER BY n", "3||kept", "10||kept")
				d.want("SELECT seam_record, price FROM orders_lines ORDER BY 1", "1|9", "3|4")
				d.want("SELECT count(*) FROM orders_lines_taxes", "0")

				d.fill(loaded(t, orderSchema, rows(`{"n":99}`)...), options)
				st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("")))
				d.fill(h.Store, options)
				d.want("SELECT n, (SELECT count(*) FROM orders_lines) FROM orders", "99|0")
			})
		})
	}
}

func TestSQL_KeepsTypesAndEveryDigit(t *testing.T) {
	inBoth(t, func(d database) {
		t := d.t
		summary := d.fill(holding(t, orderSchema,
			`{"n":3,"total":99.95,"paid":true,"day":"2026-03-04","at":"2026-03-04t10:00:00+02:00"}`,
			`{"n":9007199254740993,"total":100.05,"paid":false,"more":{"a":1},"vendor":{"x":null}}`,
			`{"n":123456789012345678901234567890,"total":12345678901234567.89,"day":"0000-01-01","text":"a\u0000b"}`,
			`{"n":1.2345678901234e18,"total":0.3333333333333333,"at":"2026-03-04T10:00:00.1234567Z","*/":1}`), export.Options{})
		d.want("SELECT n, total FROM orders WHERE seam_record < 3 ORDER BY seam_record", "3|99.95", "9007199254740993|100.05")
		d.want("SELECT n FROM orders WHERE total < 0.9 AND total > 0.3", "1234567890123400000")
		d.want("SELECT seam_record FROM orders WHERE total < 100 AND paid AND day = '2026-03-04'", "1")
		st.Equal(t, summary.Misfits, 2)
		const extra, unnamed = "SELECT seam_extra FROM orders ORDER BY seam_record", `{"/more":{"a":1},"/vendor/x":null}`
		const refused, moment = `"/text":"a\u0000b","/day":"0000-01-01"}`, `"/at":"2026-03-04T10:00:00.1234567Z"}`
		if !d.isPostgres {
			d.want(extra, "", unnamed, `{"/n":"123456789012345678901234567890","/total":"12345678901234567.89",`+refused,
				`{"/total":"0.3333333333333333","/\u002a~1":1,`+moment)
			return
		}
		d.want(extra, "", unnamed, "{"+refused, `{"/*~1":1,`+moment)
		d.want("SELECT n, total FROM orders WHERE seam_record = 3", "123456789012345678901234567890|12345678901234567.89")
		d.want("SELECT pg_typeof(total), day + 1, at FROM orders WHERE paid", "numeric|2026-03-05|2026-03-04 08:00:00+00")
	})
}

func TestSQL_ValuesAndKeysStayData(t *testing.T) {
	texts := []string{
		"'); DROP TABLE orders; --", `\'; SELECT 1; --`, `ends in \`, "a\r\nb\r\n\r\n", "\n.quit\n\\q\n\n\\.\ngo\n/\n;\n", "/* $$ :var `date` */",
		`"quoted"`, "", "日本語 é 🙂", "\x1b[2J\x1a\x7f", strings.Repeat("line\r\n", 3000), strings.Repeat("é", 40) + "1", strings.Repeat("é", 40) + "2",
		"xmin", "Text", "seam_record", "SEAM_STORE", "select", "true",
	}
	properties, values := map[string]any{"text": map[string]string{"type": "string"}}, []string{}
	for _, text := range texts {
		properties[text] = map[string]any{"type": []string{"string", "array"}, "items": map[string]any{"properties": map[string]any{text: true}}}
		values = append(values, string(st.Must(json.Marshal(map[string]any{"text": text, text: []any{map[string]string{text: text}}}))))
	}
	for name, schema := range map[string]string{"declared": string(st.Must(json.Marshal(map[string]any{"properties": properties}))), "inferred": ""} {
		t.Run(name, func(t *testing.T) {
			inBoth(t, func(d database) {
				t := d.t
				summary := d.fill(holding(t, schema, values...), export.Options{})
				st.Equal(t, summary.Records, len(texts))
				column := map[string]string{"declared": "text_2", "inferred": "text"}[name] // "Text" comes first in the schema
				query := "SELECT lower(hex(" + column + ")) FROM orders ORDER BY seam_record"
				if d.isPostgres {
					query = "SELECT encode(convert_to(" + column + ", 'UTF8'), 'hex') FROM orders ORDER BY seam_record"
				}
				for i, got := range strings.Split(d.run(query), "\n") {
					st.Equal(t, string(st.Must(hex.DecodeString(got))), texts[i])
				}
			})
		})
	}
}

func TestSQL_IsOneTransaction(t *testing.T) {
	inBoth(t, func(d database) {
		t := d.t
		var values []string
		for n := range 3000 {
			values = append(values, fmt.Sprintf(`{"n":%d,"lines":[{"price":1}]}`, n))
		}
		h := st.Harness{T: t, Store: loaded(t, orderSchema, rows(values...)...)}
		d.fill(h.Store, export.Options{})
		h.Decide("record:5-900,1000", review.Discard())
		script, _ := exported(t, h.Store, export.Options{Format: export.SQL, Table: "orders"})
		_, _ = d.try(script[:len(script)*2/3]) // a client may or may not mind where it is cut
		d.want("SELECT count(*), (SELECT count(*) FROM orders_lines) FROM orders", "3000|3000")
		d.run(script)
		d.want("SELECT count(*), (SELECT count(*) FROM orders_lines) FROM orders", "2103|2103")
	})
}

func TestSQL_FollowsASchemaThatGrows(t *testing.T) {
	inBoth(t, func(d database) {
		d.fill(loaded(d.t, `{"type":"object","properties":{"n":{"type":"integer"}}}`, rows(`{"n":1}`)...), export.Options{})
		const grown = `{"type":"object","properties":{"n":{"type":"number"},"It's $$ */ \"%s":{"type":"string"}}}`
		later := loaded(d.t, grown, rows(`{"n":2.5,"It's $$ */ \"%s":"new"}`)...)
		const column = `"It's $$ */ ""%s"`
		d.fill(later, export.Options{})
		d.want("SELECT n, "+column+" FROM orders ORDER BY n", "1|", "2.5|new")
	})
}

func TestSQL_KeepsTheColumnsAndTablesOfEarlierVersions(t *testing.T) {
	inBoth(t, func(d database) {
		h, onlyNew := st.New(d.t), export.Options{Scope: export.Scope{New: true}}
		const nested = `"a":{"type":"object","properties":{"b":{"type":"string"}}}`
		add(h, "order", nested+`,"lines":{"type":"array","items":{"type":"object","properties":{"q":{"type":"integer"}}}}`, `{"a":{"b":"old"},"lines":[{"q":1}]}`)
		d.fill(h.Store, onlyNew)
		add(h, "order", `"a_b":{"type":"string"},`+nested, `{"a_b":"flat","a":{"b":"new"}}`)
		h.Decide("record:1", review.Discard())
		d.run("ALTER TABLE orders ADD COLUMN a_b_2 TEXT") // an empty column is taken over
		d.fill(h.Store, onlyNew)
		d.want("SELECT a_b, a_b_2 FROM orders", "new|flat")
		d.want("SELECT count(*) FROM orders_lines", "0")
	})
}
