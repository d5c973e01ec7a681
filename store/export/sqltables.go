package export

import (
	"fmt"
	"strings"

	"github.com/seam/seam/engine/tree"
)

// This file has the statements that create tables, compare them with a layout, and fit them to it.

// listedColumn is a column with the number by which a script knows it.
type listedColumn struct {
	sqlColumn
	number int
	table  string
}

// listColumns returns those of each table, with its key, whose pointer keeps the table from being taken for another list's.
func listColumns(s *script) (columns []listedColumn) {
	for _, t := range s.layout.Tables {
		key := sqlColumn{Name: recordColumn, Path: recordColumn + t.Path, Type: sqlInteger}
		for _, column := range append(t.values(s.Bare), key) {
			columns = append(columns, listedColumn{column, len(columns) + 1, t.Name})
		}
	}
	return columns
}

// describeLayout puts the columns in the temporary table seam_layout.
func (f *frame) describeLayout() string {
	var rows []string
	for _, c := range f.columns {
		quoted := tree.Quote(string(c.Path)) // a key may hold what SQL text cannot
		pointer := sqlString(quoted[1 : len(quoted)-1])
		rows = append(rows, fmt.Sprintf("(%d, %s, %s, %s, '%s', '%s')", c.number, sqlString(c.table), sqlString(c.Name), pointer, c.Type, c.accepted()))
	}
	return "CREATE TEMP TABLE seam_layout (n BIGINT, table_name TEXT, column_name TEXT, pointer TEXT, type TEXT, accepted TEXT);\n" +
		"INSERT INTO seam_layout VALUES\n" + strings.Join(rows, ",\n") + ";\n"
}

// tableExists returns a condition, given an expression for a name.
func tableExists(name string) string {
	return "EXISTS (SELECT 1 FROM " + byDialect("pragma_table_info(", "pg_class WHERE oid = to_regclass(quote_ident(") + name + byDialect(")", "))") + ")"
}

// ignoringCase follows the type of a column of names, which only SQLite takes in any letter case.
var ignoringCase = byDialect("COLLATE NOCASE", "")

var createDeliveries = "CREATE TABLE IF NOT EXISTS seam_deliveries (table_name TEXT " + ignoringCase +
	", seam_store TEXT, feed TEXT, version BIGINT, script TEXT,\n" +
	"  schema_number BIGINT, schema_texts TEXT, schema_names TEXT, PRIMARY KEY (table_name, seam_store, feed));\n"

// createTables first forgets what the database notes of tables that have been dropped.
func (f *frame) createTables() string {
	var text strings.Builder
	text.WriteString(createDeliveries + "CREATE TABLE IF NOT EXISTS seam_columns (table_name TEXT " + ignoringCase +
		", column_name TEXT " + ignoringCase + ", pointer TEXT, type TEXT, PRIMARY KEY (table_name, column_name));\n")
	for _, notes := range []string{deliveriesTable, columnsTable} {
		fmt.Fprintf(&text, "DELETE FROM %s WHERE table_name IN (SELECT table_name FROM seam_layout WHERE NOT %s);\n", notes, tableExists("table_name"))
	}
	for _, t := range f.layout.Tables {
		keys := t.keys()
		fmt.Fprintf(&text, "CREATE TABLE IF NOT EXISTS %s (\n  %s %s NOT NULL,\n", quoteSQLName(t.Name), storeColumn, sqlText)
		for _, key := range keys[1:] {
			fmt.Fprintf(&text, "  %s %s NOT NULL,\n", key, sqlInteger)
		}
		for _, column := range t.values(f.Bare) {
			fmt.Fprintf(&text, "  %s %s,\n", quoteSQLName(column.Name), column.Type)
		}
		fmt.Fprintf(&text, "  PRIMARY KEY (%s)", strings.Join(keys, ", "))
		if t.Depth > 0 {
			fmt.Fprintf(&text, ",\n  FOREIGN KEY (%[1]s) REFERENCES %[2]s (%[1]s) ON DELETE CASCADE", strings.Join(keys[:2], ", "), quoteSQLName(f.layout.Tables[0].Name))
		}
		text.WriteString("\n);\n")
	}
	return text.String()
}

const (
	// typeInSQLite and typeInPostgres give the type of the column w, or null if it is missing.
	typeInSQLite   = "(SELECT upper(type) FROM pragma_table_info(w.table_name) WHERE name = w.column_name COLLATE NOCASE)"
	typeInPostgres = "(SELECT upper(replace(atttypid::regtype::text, 'timestamp with time zone', 'timestamptz')) " +
		"FROM pg_attribute WHERE attrelid = quote_ident(w.table_name)::regclass AND attname = w.column_name)"
	// isNarrower holds where the type that a column actually has is one from which it is to be widened.
	isNarrower = "actual NOT IN (type, 'TEXT') AND type <> 'BIGINT' AND accepted LIKE '%' || nullif(actual, '') || '%'"
)

// compareColumns adds to the layout what the database has. A column clashes if it has another meaning,
// or one of seam's types that it never had in this layout. Once a type has been noted, the user may change it.
var compareColumns = `CREATE TEMP TABLE seam_found AS SELECT *, is_new AND ` + isNarrower + ` AS widens, noted_pointer <> pointer
  OR is_new AND actual IN ('TEXT', 'BIGINT', 'NUMERIC', 'BOOLEAN', 'DATE', 'TIMESTAMPTZ') AND accepted NOT LIKE '%' || actual || '%' AS clashes
FROM (SELECT w.*, noted.pointer AS noted_pointer, coalesce(noted.type, '') <> w.type AS is_new, ` + byDialect(typeInSQLite, typeInPostgres) + `  AS actual
  FROM seam_layout w LEFT JOIN seam_columns noted ON noted.table_name = w.table_name AND noted.column_name = w.column_name) AS compared;
`

// findUsersColumns makes a clash of each column that the user has added and filled.
// A name that the table lacks falls to the outer query, where it is null.
func (f *frame) findUsersColumns() string {
	var text strings.Builder
	for _, t := range f.layout.Tables {
		var absent, filled []string
		for _, c := range f.columns {
			if c.table == t.Name && !strings.HasPrefix(c.Name, ownPrefix) {
				absent = append(absent, "NULL AS "+quoteSQLName(c.Name))
				filled = append(filled, fmt.Sprintf("WHEN %d THEN %s NOTNULL", c.number, quoteSQLName(c.Name)))
			}
		}
		if len(filled) > 0 {
			fmt.Fprintf(&text, "UPDATE seam_found SET clashes = true WHERE table_name = %s AND noted_pointer IS NULL AND actual IS NOT NULL\n"+
				"  AND EXISTS (SELECT 1 FROM seam_columns WHERE table_name = %[1]s) AND EXISTS (SELECT 1 FROM (SELECT %s) AS seam_absent\n"+
				"  WHERE EXISTS (SELECT 1 FROM %s WHERE CASE seam_found.n %s END));\n",
				sqlString(t.Name), strings.Join(absent, ", "), quoteSQLName(t.Name), strings.Join(filled, " "))
		}
	}
	return text.String()
}

// isBlocked holds for a column of seam_found that SQLite cannot change.
var isBlocked = "widens AND type = 'TEXT' AND " +
	byDialect("EXISTS (SELECT 1 FROM pragma_index_list(table_name) l, pragma_index_info(l.name) i WHERE i.name = column_name)", "false")

// fitAndNoteColumns follows the checks. SQLite's tables have been fitted by then, or else the script must roll back.
var fitAndNoteColumns = fitInPostgres("SELECT quote_ident(table_name) AS t, column_name, type, actual FROM seam_found WHERE actual IS NULL OR widens") +
	byDialect("DELETE FROM seam_passed WHERE EXISTS (SELECT 1 FROM seam_found WHERE widens AND type = 'TEXT');", "") +
	"INSERT INTO seam_columns SELECT table_name, column_name, pointer, type FROM seam_found WHERE is_new\n" +
	"ON CONFLICT (table_name, column_name) DO UPDATE SET type = excluded.type;\nDROP TABLE seam_found; DROP TABLE seam_layout;\n"

// fitInPostgres adds or widens the columns that a query lists. It alters no others, since that takes the table's owner and an exclusive lock.
func fitInPostgres(columns string) string {
	return forPostgres("DECLARE c record; BEGIN FOR c IN " + columns + " LOOP " +
		"EXECUTE format(CASE WHEN c.actual IS NULL THEN 'ALTER TABLE %s ADD %I %s' ELSE 'ALTER TABLE %s ALTER %I TYPE %s' END, c.t, c.column_name, c.type); " +
		"END LOOP; EXCEPTION WHEN feature_not_supported THEN RAISE EXCEPTION 'seam: the column % of % must become %, but PostgreSQL says: %. " +
		"Drop what uses it, run this again, and create that again. Nothing was changed.', c.column_name, c.t, c.type, SQLERRM; END")
}

// widenInPostgres makes a column NUMERIC if it is a BIGINT, which would round a fraction without a word.
func widenInPostgres(quotedTable, column string) string {
	return fitInPostgres(fmt.Sprintf("SELECT %s AS t, attname AS column_name, 'NUMERIC' AS type, 'BIGINT' AS actual FROM pg_attribute "+
		"WHERE attrelid = %[1]s::regclass AND attname = %s AND atttypid = 'bigint'::regtype", sqlString(quotedTable), sqlString(column)))
}

// passedRow is the row id that the checks insert if they pass. last_insert_rowid() still says so after their rollback.
const passedRow = "-1"

// fitInSQLite adds and widens columns. SQLite has no ALTER TABLE with a condition, but ATTACH takes any expression.
// So each change goes to the database's own file if that needs it, and else to an empty one. That cannot be
// part of the script's transaction, so it comes after a first run of the checks, and loses no value.
func (f *frame) fitInSQLite() string {
	var widen, add strings.Builder
	for _, c := range f.columns {
		const attached = "ATTACH (SELECT %s FROM seam_fit WHERE n = %d) AS fit; %s DETACH fit;\n"
		table, name := "fit."+quoteSQLName(c.table), quoteSQLName(c.Name)
		// SQLite's columns of numbers are all alike, but any of them would take '02134' for a number.
		if c.Type == sqlText && len(c.Earlier) > 0 {
			fmt.Fprintf(&widen, attached, "widens", c.number, fmt.Sprintf(toTextInSQLite, table, name))
		}
		if c.Name != recordColumn {
			fmt.Fprintf(&add, attached, "lacks", c.number, fmt.Sprintf(addInSQLite, table, name, c.Type))
		}
	}
	return listFits + widen.String() + add.String()
}

// listFits names the database's file for each change that it needs. It has no rows unless the checks have passed.
var listFits = `CREATE TEMP TABLE seam_fit AS SELECT n, CASE WHEN ` + isNarrower + ` THEN file END AS widens,
  CASE WHEN actual IS NULL AND ` + tableExists("table_name") + ` THEN file END AS lacks
FROM (SELECT *, ` + typeInSQLite + ` AS actual FROM seam_layout w), pragma_database_list d
WHERE d.name = 'main' AND last_insert_rowid() = ` + passedRow + `;
`

const (
	addInSQLite = "CREATE TABLE IF NOT EXISTS %s (seam_store); ALTER TABLE %[1]s ADD %s %s;"
	// toTextInSQLite drops the column and adds it again, where a rename would take the views along.
	toTextInSQLite = `PRAGMA legacy_alter_table = ON; BEGIN; CREATE TABLE IF NOT EXISTS %[1]s (seam_store, %[2]s);
ALTER TABLE %[1]s ADD seam_moved; UPDATE %[1]s SET seam_moved = %[2]s; ALTER TABLE %[1]s DROP %[2]s;
ALTER TABLE %[1]s ADD %[2]s TEXT; UPDATE %[1]s SET %[2]s = seam_moved; ALTER TABLE %[1]s DROP seam_moved;
COMMIT; PRAGMA legacy_alter_table = OFF;`
)
