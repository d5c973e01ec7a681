package export

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seam/seam/store"
)

// The tables in which a database notes the last script of each filter, and the meaning of each column.
const (
	deliveriesTable = ownPrefix + "deliveries"
	columnsTable    = ownPrefix + "columns"
)

// frame is what a script says around its rows: it stops unless the database is one that the rows
// will bring up to date, fits the tables to the layout, and notes that it has run.
type frame struct {
	*script
	// store and table are literals.
	store, table string
	// known are the tokens of the scripts that may have run since the version that this one builds on.
	known []string
	// texts and names are digests by which other stores know the schema.
	texts, names []string
	strangers    string
	columns      []listedColumn
}

func newFrame(ctx context.Context, e *Snapshot) (*frame, error) {
	f := &frame{script: e.script, store: sqlString(e.storeID), table: sqlString(e.script.layout.Tables[0].Name), strangers: e.strangers()}
	f.columns = listColumns(f.script)
	own := e.profiles.ofSchema(f.layout.Schema)
	for _, use := range own.versions() {
		f.texts = append(f.texts, digest(use.Schema))
	}
	for _, use := range own {
		if name := digest(filepath.Base(use.SchemaName)); !slices.Contains(f.names, name) {
			f.names = append(f.names, name)
		}
	}
	return f, e.store.View(ctx, func(t *store.Tx) error {
		f.known = f.tokens(t.DB)
		return nil
	})
}

// refusal is a reason for a script not to run.
type refusal struct{ condition, message string }

// delivered returns the condition that the database notes a script for the table, of which more is true.
func (f *frame) delivered(more string, args ...any) string {
	return fmt.Sprintf("EXISTS (SELECT 1 FROM %s WHERE table_name = %s AND %s)", deliveriesTable, f.table, fmt.Sprintf(more, args...))
}

// unless returns a condition to add, that no script of some filters has been run.
func (f *frame) unless(filters []string) string {
	if len(filters) == 0 {
		return ""
	}
	return " AND NOT " + f.delivered("seam_store = %s AND feed IN (%s)", f.store, sqlList(filters))
}

func (f *frame) refusals() []refusal {
	name := f.layout.Tables[0].Name
	otherSchema := refusal{
		f.delivered("seam_store = %s AND schema_number <> %d", f.store, f.layout.Schema),
		"the table " + name + " holds records of another schema. Export these with another --table",
	}
	unknown := refusal{
		f.delivered("seam_store = %s AND version >= %d AND script NOT IN (%s)", f.store, f.Since, sqlList(f.known)),
		fmt.Sprintf("the table %s has had a script that this one does not follow. If that was a later export, delete this script, and if it had another --where, export once without --new. "+
			"If the store was restored from a backup or copied, the table may have records that it lacks: save those, run (in SQLite, after PRAGMA foreign_keys = ON) "+
			"DELETE FROM %s WHERE seam_store = %s; DELETE FROM %s WHERE seam_store = %[3]s AND table_name = %[5]s; and export once without --new",
			name, quoteSQLName(name), f.store, deliveriesTable, f.table),
	}
	if !f.isWhole() {
		var present []string
		for _, t := range f.layout.Tables {
			present = append(present, tableExists(sqlString(t.Name)))
		}
		follows := f.delivered("seam_store = %s AND feed = '%s' AND version >= %d", f.store, f.Filter, f.Since)
		return []refusal{otherSchema, unknown, {
			fmt.Sprintf("NOT (%s AND %s)", follows, strings.Join(present, " AND ")),
			fmt.Sprintf("the table %s lacks export %d, which this script follows. Export once without --new, and delete the scripts from before that. "+
				"Or, if no later one has run, run that first: seam export --repeat %[2]d --format sql writes it again", name, f.After),
		}}
	}
	// An earlier release noted nothing, so there only the rows can tell.
	isFirst := "NOT " + f.delivered("seam_store = %s", f.store)
	rows := fmt.Sprintf("%s AND EXISTS (SELECT 1 FROM %s WHERE seam_store = %s AND seam_record", isFirst, quoteSQLName(name), f.store)
	otherSchema.condition += fmt.Sprintf("\n    OR %s IN (%s))\n    OR %s AND %s", rows, f.strangers, isFirst, f.filledUnderAnotherSchema())
	unknown.condition += fmt.Sprintf("\n    OR %s > %d)", rows, f.LastExported)
	return []refusal{otherSchema, unknown, {
		"EXISTS (SELECT 1 FROM seam_found WHERE clashes)",
		"the column that is named holds other data, or has a type that would alter values. Rename it if it is your own, or else export with another --table",
	}, {
		"EXISTS (SELECT 1 FROM seam_found WHERE " + isBlocked + ")",
		"the column that is named must become TEXT, and SQLite cannot change one that has an index. Drop the index, run this again, and create the index again",
	}}
}

// filledUnderAnotherSchema is the condition that another store fills the table, and shares with this one neither a
// text of the schema, nor its name and all the columns of either.
func (f *frame) filledUnderAnotherSchema() string {
	shares := func(column string, digests []string) string {
		return "(" + column + " LIKE '%" + strings.Join(digests, "%' OR "+column+" LIKE '%") + "%')"
	}
	data := "SELECT column_name FROM %s WHERE table_name = " + strings.ReplaceAll(f.table, "%", "%%") + " AND pointer LIKE '/%%'"
	ours, theirs := fmt.Sprintf(data, "seam_found"), fmt.Sprintf(data, columnsTable)
	return f.delivered("NOT %s AND (NOT %s OR EXISTS (%s EXCEPT %s) AND EXISTS (%[4]s EXCEPT %[3]s))",
		shares("schema_texts", f.texts), shares("schema_names", f.names), ours, theirs)
}

// postgresSettings make PostgreSQL read the text as SQLite does, whatever the session's settings.
const postgresSettings = "SET LOCAL standard_conforming_strings = on; SET LOCAL client_encoding = 'UTF8'; SET LOCAL client_min_messages = warning;"

// sqliteRefusals takes a case for each refusal, as SQLite can raise a message only from a trigger.
// The table has a row for as long as all is well. An earlier script that failed may have left its own.
const sqliteRefusals = `DROP TABLE IF EXISTS temp.seam_passed; DROP TABLE IF EXISTS temp.seam_layout; DROP TABLE IF EXISTS temp.seam_fit;
CREATE TEMP TABLE seam_passed (reason CONSTRAINT "seam: a statement failed, so no row was changed" CHECK (reason NOTNULL));
CREATE TEMP TRIGGER seam_refuse BEFORE INSERT ON seam_passed BEGIN SELECT CASE NEW.reason
%sEND; END;
`

func (f *frame) opening() string {
	var conditions, inSQLite, inPostgres strings.Builder
	for i, r := range f.refusals() {
		message := sqlString("seam: " + r.message + ". Nothing was changed.")
		fmt.Fprintf(&conditions, "  WHEN %s THEN %d\n", r.condition, i+1)
		fmt.Fprintf(&inSQLite, "  WHEN %d THEN RAISE(ABORT, %s)\n", i+1, message)
		fmt.Fprintf(&inPostgres, "WHEN %d THEN RAISE EXCEPTION USING MESSAGE = %s, DETAIL = r.detail; ", i+1, message)
	}
	detail := "''"
	if f.isWhole() {
		detail = "coalesce((SELECT 'seam: see the column ' || min(table_name || '.' || column_name) FROM seam_found WHERE clashes OR " + isBlocked + "), '')"
	}
	check := "CREATE TEMP TABLE seam_refusal AS SELECT CASE\n" + conditions.String() + "  ELSE 0 END AS reason, " + detail + " AS detail;\n" +
		byDialect("SELECT detail FROM seam_refusal WHERE detail <> ''; INSERT INTO seam_passed (rowid, reason) SELECT "+passedRow+", reason FROM seam_refusal;", "")
	raise := forPostgres("DECLARE r record; BEGIN SELECT * INTO r FROM seam_refusal; CASE r.reason " + inPostgres.String() + "ELSE NULL; END CASE; END")

	tag := cmp.Or(f.Token, rand.Text()) // which no schema can have foreseen
	start := "-- Only PostgreSQL nests comments, so only it runs what follows a pair of them.\n" +
		byDialect("", "BEGIN; "+postgresSettings) + forPostgres("BEGIN PERFORM pg_advisory_xact_lock(hashtext("+f.table+")); END") +
		forSQLite(tag, fmt.Sprintf(sqliteRefusals, &inSQLite))
	// Without -bail, SQLite goes on if it cannot have the lock. The savepoint then starts the transaction.
	begin := byDialect("BEGIN IMMEDIATE;", "") + byDialect("SAVEPOINT seam;", "")
	if !f.isWhole() {
		return start + begin + createDeliveries + check + raise + confirmLock
	}
	compare := begin + f.createTables() + compareColumns
	// Without -bail, SQLite comes to the second check even after the first has failed.
	again := "DELETE FROM seam_passed WHERE NOT EXISTS (SELECT 1 FROM seam_fit); DROP TABLE seam_fit;\n"
	return start + f.describeLayout() + compare + f.findUsersColumns() + check + raise +
		forSQLite(tag, "ROLLBACK;\n"+f.fitInSQLite()+compare+check+again) + confirmLock + fitAndNoteColumns
}

// confirmLock makes a write that is checked. Once it has the lock, no DELETE can fail for want of that.
var confirmLock = byDialect("INSERT INTO seam_deliveries (table_name) VALUES (NULL);", "") + confirmInSQLite(1) +
	byDialect("DELETE FROM seam_deliveries WHERE table_name IS NULL;", "")

// confirmInSQLite follows an INSERT. Without -bail, sqlite3 goes on after an error, and the closing must then roll back.
func confirmInSQLite(rows int) string {
	return byDialect(fmt.Sprintf("DELETE FROM seam_passed WHERE changes() <> %d;", rows), "")
}

func (f *frame) closing() string {
	note := ""
	if f.Token != "" {
		note = fmt.Sprintf("DELETE FROM %s WHERE table_name = %s AND seam_store = %s AND feed = '%s';\n"+
			"INSERT INTO %[1]s VALUES (%[2]s, %[3]s, '%[4]s', %d, '%s', %d, '%s', '%s');\n",
			deliveriesTable, f.table, f.store, f.Filter, f.Version, f.Token, f.layout.Schema, strings.Join(f.texts, " "), strings.Join(f.names, " "))
	}
	return note + "DROP TABLE seam_refusal;\n" +
		byDialect("INSERT OR ROLLBACK INTO seam_passed SELECT NULL WHERE NOT EXISTS (SELECT 1 FROM seam_passed); DROP TABLE seam_passed;", "") + "COMMIT;\n"
}

// sqlList returns literals for IN, which takes no empty list.
func sqlList(words []string) string { return "'" + strings.Join(words, "', '") + "'" }
