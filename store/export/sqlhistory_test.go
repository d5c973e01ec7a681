package export_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

var seeds = flag.Int("seeds", 4, "how many random histories to run in each database")

// choice is one way in which a version of a schema describes a key, with values that it takes.
type choice struct {
	schema string
	values []string
}

const objectList = `{"type":"array","items":{"type":"object","properties":{%s}}}`

// keys are those that the versions of a schema differ in. A version may also leave any of them unnamed.
var keys = []struct {
	name    string
	choices []choice
}{
	{"zip", []choice{{`{"type":"integer"}`, []string{"90210", "1e18"}}, {`{"type":"string"}`, []string{`"02134"`}}, {`{"type":"number"}`, []string{"1.50", "0.3333333333333333"}}}},
	{"at", []choice{{`{"type":"string","format":"date"}`, []string{`"2026-01-02"`}}, {`{"type":"string"}`, []string{`"03/04/2026"`}}, {`{"type":"boolean"}`, []string{"true"}}}},
	{"vendor_id", []choice{{`{"type":"string"}`, []string{`"flat"`, `"it's"`}}}},
	{"vendor", []choice{
		{`{"type":"object"}`, []string{`{"id":"free"}`, `{}`}}, {`{"type":"string"}`, []string{`"Acme"`}},
		{`{"type":"object","properties":{"id":{"type":"string"}}}`, []string{`{"id":"nested"}`, `{"id":"007","x":1}`}},
	}},
	{"lines", []choice{
		{`{"type":"array","items":{"type":"string"}}`, []string{`["a","b"]`}},
		{fmt.Sprintf(objectList, `"qty":{"type":"integer"}`), []string{`[]`, `[{"qty":1}]`, `[{"qty":2},{"qty":3,"taxes":[{"rate":7}]}]`}},
		{fmt.Sprintf(objectList, `"taxes":`+fmt.Sprintf(objectList, `"rate":{"type":"number"}`)), []string{`[{"taxes":[{"rate":1},{"rate":2}]},{}]`, `[{},{"taxes":[{"rate":3}]}]`}},
	}},
}

// history is a store that goes through random steps, and a database that its scripts fill.
type history struct {
	st.Harness
	random *rand.Rand
	d      database
	// filters are those of the feeds that share the table. Together they match what whole does.
	filters []string
	whole   string
	// isOpen means that the schema names no keys.
	isOpen bool
	// version has a choice for each of keys, which is unnamed if its schema is "".
	version  []choice
	versions int
	ids      int
	backup   []byte
	// diverged means that the database has had a script since the backup, and restored that the store has since gone back to that.
	diverged, restored bool
	// recovered means that the database has been brought back in step after that.
	recovered bool
	// ran holds the scripts that the database has had.
	ran []string
}

func TestSQL_EqualsAFreshExportAfterAnyHistory(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			inBoth(t, func(d database) {
				h := &history{Harness: st.New(d.t), random: rand.New(rand.NewPCG(uint64(seed), 0)), d: d, isOpen: seed%7 == 3}
				h.filters, h.whole = [][]string{{"schema:order"}, {"schema:order /n<5"}, {"schema:order /n<5", "schema:order /n>=5"}}[seed%3], "schema:order"
				if len(h.filters) == 1 {
					h.whole = h.filters[0]
				}
				h.changeSchema()
				h.load(false)
				for range 6 {
					for range 1 + h.random.IntN(4) {
						h.step()
					}
					h.deliver()
				}
			})
		})
	}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (h *history) changeSchema() {
	h.versions++
	for i, key := range keys {
		next := pick(h.random, key.choices...)
		if h.isOpen || h.random.IntN(3) == 0 {
			next.schema = ""
		}
		if i == len(h.version) {
			h.version = append(h.version, next)
		} else if h.random.IntN(2) == 0 {
			h.version[i] = next
		}
	}
}

func (h *history) schemaText() string {
	if h.isOpen {
		return `{"type":"object"}`
	}
	properties := `"n":{"type":"integer"}`
	for i, key := range keys {
		if h.version[i].schema != "" {
			properties += fmt.Sprintf(",%q:%s", key.name, h.version[i].schema)
		}
	}
	return `{"type":"object","properties":{` + properties + `}}`
}

func (h *history) value() string {
	value := fmt.Sprintf(`{"n":%d`, h.random.IntN(10))
	for i, key := range keys {
		if h.random.IntN(4) > 0 {
			value += fmt.Sprintf(",%q:%s", key.name, pick(h.random, h.version[i].values...))
		}
	}
	return value + "}"
}

func (h *history) load(rerun bool) {
	options := load.Options{Path: "-", Profile: st.ProfileOf("order", h.schemaText())}
	var lines strings.Builder
	for i := range 3 {
		id := h.ids - i
		if !rerun {
			h.ids++
			id = h.ids
		}
		fmt.Fprintf(&lines, `{"id":"d-%d","response":%s}`+"\n", id, h.value())
	}
	if rerun {
		options.Profile.Rerun, options.Profile.SchemaName = true, fmt.Sprint("order-", h.versions)
	}
	options.Input.Stdin = strings.NewReader(lines.String())
	st.Must(load.Run(h.T.Context(), h.Store, options))
}

// step ignores a refusal, such as that of an undo with nothing to undo.
func (h *history) step() {
	ctx, some := h.T.Context(), h.Where("")
	if some.Len() > 0 {
		some = h.Where(fmt.Sprint("record:", some.At(h.random.IntN(some.Len()))))
	}
	switch h.random.IntN(15) {
	case 0, 1:
		h.load(false)
	case 2:
		h.load(true)
	case 3:
		h.changeSchema()
		h.load(h.random.IntN(2) == 0)
	case 4:
		h.changeSchema()
		h.Recheck(pick(h.random, "", "record:1-4"), review.RecheckOptions{Schema: st.Must(schema.Compile([]byte(h.schemaText()))), SchemaName: "order"})
	case 5, 6, 7:
		_, _ = review.Decide(ctx, h.Store, some, pick(h.random, review.Discard(), review.Reopen(), review.Approve(), review.Note("seen")))
	case 8, 9:
		_, _ = review.Decide(ctx, h.Store, some, review.Set("", st.Raw(h.value())))
	case 10:
		_, _ = h.Undo(ctx)
	case 11:
		st.Check(h.T, upkeep.Purge(ctx, h.Store, pick(h.random, some, some, h.Where("record:1-6"))))
	case 12:
		h.Export(export.Scope{New: true}) // a file takes nothing from the table
	case 13, 14:
		h.backUpOrRestore()
	}
}

func (h *history) backUpOrRestore() {
	if h.backup == nil {
		h.backup, h.diverged = h.Content(), h.restored
		return
	}
	st.Check(h.T, os.WriteFile(h.Path(), h.backup, 0o600))
	h.Harness, h.backup, h.restored = h.As("alice"), nil, h.diverged
}

func (h *history) script(where string, scope export.Scope) (string, export.Summary) {
	scope.Filter = st.Must(filter.Parse(where))
	return exported(h.T, h.Store, export.Options{Scope: scope, Format: export.SQL, Table: "orders"})
}

func (h *history) run(script string) {
	output, err := h.d.try(script)
	if h.recovered && strings.Contains(output, "seam: see the column") {
		h.T.Skip("a version that the restored store has lost left a column of another type, so the table can go no further")
	} else if err != nil {
		h.T.Fatalf("%v: %s", err, output)
	}
	h.ran, h.diverged = append(h.ran, script), true
}

var advisedStatements = regexp.MustCompile(`DELETE FROM .*;`)

// deliver runs each feed, with the mishaps of a real job, and compares the outcome with a fresh export.
func (h *history) deliver() {
	if h.restored {
		h.startOver()
	}
	for _, where := range h.filters {
		h.deliverFeed(where)
	}
	if len(h.ran) > 1 {
		h.d.refuses(pick(h.random, h.ran[:len(h.ran)-1]...), "a later export")
	}
	// A copy makes the fresh export, so that the store knows of nothing but its feeds.
	copied := st.Unverified(h.T)
	copied.Write("seam.db", string(h.Content()))
	fresh := newDatabase(h.T, h.d.isPostgres)
	fresh.fillOnce(copied.As("alice").Store, export.Scope{Filter: st.Must(filter.Parse(h.whole))})
	st.Equal(h.T, h.significant(h.d.content()), h.significant(fresh.content()))
}

// startOver does as the messages say.
func (h *history) startOver() {
	script, _ := h.script(h.filters[0], export.Scope{New: true})
	h.d.refuses(script, "seam: the table orders")
	script, _ = h.script(h.filters[0], export.Scope{})
	clearing := advisedStatements.FindString(h.d.refuses(script, "restored from a backup"))
	if !h.d.isPostgres {
		clearing = "PRAGMA foreign_keys = ON; " + clearing
	}
	h.d.run(clearing)
	h.restored, h.recovered, h.ran = false, true, nil
	for _, where := range h.filters {
		script, _ = h.script(where, export.Scope{})
		h.run(script)
	}
}

var nullCell = regexp.MustCompile(`\w+=null ?`)

// significant passes over the empty columns and tables of versions that a restored store has lost.
func (h *history) significant(content []string) (rows []string) {
	if !h.recovered {
		return content
	}
	for _, row := range content {
		if strings.Contains(row, "=") {
			rows = append(rows, strings.TrimSpace(nullCell.ReplaceAllString(row, "")))
		}
	}
	slices.Sort(rows)
	return rows
}

func (h *history) deliverFeed(where string) {
	script, summary := h.script(where, export.Scope{New: true})
	switch mishap := h.random.IntN(8); {
	case mishap == 0:
		h.run(script) // it runs twice
		h.ran = h.ran[:len(h.ran)-1]
	case mishap == 1:
		h.run(script)
		script, _ = h.script(where, export.Scope{})
	case mishap <= 3 && len(h.filters) == 1: // it is lost
		h.Decide("record:1-2", review.Note(fmt.Sprint("after ", summary.Event)))
		script, _ = h.script(where, export.Scope{New: true})
		if !strings.Contains(script, "lacks export") {
			break // it has every record
		}
		h.d.refuses(script, fmt.Sprint("lacks export ", summary.Event))
		if mishap == 2 {
			script, _ = h.script(where, export.Scope{})
			break
		}
		again, _ := h.script("", export.Scope{Repeat: summary.Event})
		h.run(again)
	}
	h.run(script)
}

func (d database) fillOnce(s *store.Store, scope export.Scope) {
	script, _ := exported(d.t, s, export.Options{Scope: scope, Format: export.SQL, Table: "orders"})
	d.run(script)
}

// refuses demands that a script fail with a message and change nothing, even where the client goes on after an error.
func (d database) refuses(script, message string) (output string) {
	d.t.Helper()
	before := d.content()
	output, err := d.try(script)
	if err == nil || !strings.Contains(output, message) {
		d.t.Fatalf("got %v and %q, want a failure with %q", err, output, message)
	}
	careless := d
	careless.client = slices.DeleteFunc(slices.Clone(d.client), func(word string) bool { return word == "-bail" || word == "-v" || word == "ON_ERROR_STOP=1" })
	_, _ = careless.try(script)
	st.Equal(d.t, d.content(), before)
	return output
}

// content returns the rows of the tables whose names start with orders, each cell as JSON after its column's name.
func (d database) content() (rows []string) {
	query := "SELECT format('SELECT %L', tablename), format('SELECT to_json(t) FROM %I t', tablename) " +
		`FROM pg_tables WHERE schemaname = current_schema AND tablename LIKE 'orders%' \gexec`
	if !d.isPostgres {
		rows, query = strings.Fields(d.run("SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'orders%'")), ".mode json\n"
		if len(rows) > 0 {
			query += "SELECT * FROM " + strings.Join(rows, "; SELECT * FROM ") + ";"
		}
	}
	for line := range strings.Lines(d.run(query)) {
		if strings.HasPrefix(line, "orders") {
			rows = append(rows, strings.TrimSpace(line))
			continue
		}
		var cells []string
		for _, cell := range store.Tree(st.Raw(strings.Trim(line, "[],\n"))).Children {
			cells = append(cells, cell.Key+"="+string(cell.JSON()))
		}
		slices.Sort(cells)
		rows = append(rows, strings.Join(cells, " ")+"\n")
	}
	slices.Sort(rows)
	return rows
}
