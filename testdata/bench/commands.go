package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/schemas/sample"
)

// everyCommand runs in order on one store, which has two answers for each document. A line is a command's
// arguments, and after a < the file that it reads. Retry is left out, as it waits for a model.
const everyCommand = `load --schema invoice answers.jsonl
load --schema invoice --again answers.jsonl
load --schema invoice answers.jsonl
status
list
list --by-risk
list --where /total>1000
list --where toner
show 500
faults
faults --all
rules
history
history 500
fields
compare batch:1 batch:2
learn --dry-run
export
export --format json
export --format csv
export --format sql
export --format chat
export -o out.xlsx
export --new
audit start
audit next
audit report
recheck
recheck --off block-quote
set --where batch:1 /currency "GBP"
undo
redo
note --where batch:1 checked
reopen --where batch:1
approve --where batch:1
discard --where batch:2
note 500 seen
verify
backup copy.db
purge --yes --where batch:2`

// storelessCommands make no use of agree and unique.
const storelessCommands = `check --schema invoice answers.jsonl
schema answers.jsonl
stream --schema invoice --each --raw < list.json`

// documentCommands run in order on a store of their own, whose documents are files, and which expects each number in a reference list.
const documentCommands = `ask --schema invoice --sources documents --dry-run
load --schema invoice --sources documents bare.jsonl
list --by-risk --limit 50
ask --riskiest 10% --dry-run
learn --yes
load --schema invoice --rerun --again bare.jsonl
status
learn --forget`

func (b *bench) timeCommands() error {
	return errors.Join(b.timeEveryCommand(), b.timeDocumentCommands())
}

// timeEveryCommand runs them on a store and on one ten times its size, without agree and unique and with them.
func (b *bench) timeEveryCommand() error {
	lines := strings.Split(everyCommand+"\n"+storelessCommands, "\n")
	sizes := [2]int{b.records / 100, b.records / 10}
	var plain, compared [2][]timing
	for i, records := range sizes {
		err := b.writeAnswers(max(records/2, 500))
		if err == nil {
			plain[i], err = b.runCommands(lines, engine.Expectations{})
		}
		if err == nil {
			compared[i], err = b.runCommands(strings.Split(everyCommand, "\n"), engine.Expectations{Agree: []string{"/total", "/number"}, Unique: sample.Expectations().Unique})
		}
		if err != nil {
			return err
		}
	}
	for i, line := range lines {
		growth := plain[1][i].cpuOver(plain[0][i])
		from := fmt.Sprintf("%.2f s CPU", plain[1][i].cpu.Seconds())
		if i < len(compared[1]) {
			growth = max(growth, compared[1][i].cpuOver(compared[0][i]))
			from += fmt.Sprintf("; %.2f s with `agree` and `unique`", compared[1][i].cpu.Seconds())
		}
		work := "`" + line + "`"
		if i == 0 {
			work = fmt.Sprintf("At %d records against %d: %s", sizes[1], sizes[0], work)
		}
		atMost(work, growth, tenfoldLimit, from)
	}
	return nil
}

func (b *bench) timeDocumentCommands() error {
	lines := strings.Split(documentCommands, "\n")
	sizes := [2]int{max(b.records/500, 100), max(b.records/50, 1000)}
	listed := engine.Expectations{InList: map[string]expect.List{"orders": {File: "numbers.csv", Match: map[string]string{"/number": "number"}}}}
	var took [2][]timing
	for i, count := range sizes {
		err := b.writeDocuments(count)
		if err == nil {
			took[i], err = b.runCommands(lines, listed)
		}
		if err != nil {
			return err
		}
	}
	for i, line := range lines {
		work := "`" + line + "`"
		if i == 0 {
			work = fmt.Sprintf("At %d documents against %d, with `in_list`: %s", sizes[1], sizes[0], work)
		}
		atMost(work, took[1][i].cpuOver(took[0][i]), tenfoldLimit, fmt.Sprintf("%.2f s CPU", took[1][i].cpu.Seconds()))
	}
	return os.RemoveAll(b.path("documents"))
}

// writeDocuments writes a folder of invoices, their answers with no sources, and a list of their numbers.
func (b *bench) writeDocuments(count int) error {
	if err := os.MkdirAll(b.path("documents"), 0o700); err != nil {
		return err
	}
	var answers, numbers bytes.Buffer
	numbers.WriteString("number\n")
	for line := range sourced(count).Lines() {
		var meant struct{ Number string }
		err := errors.Join(b.write("documents/"+line.ID+".txt", line.Source), json.Unmarshal([]byte(line.Meant), &meant))
		line.Source = ""
		if err = errors.Join(err, json.NewEncoder(&answers).Encode(line)); err != nil {
			return err
		}
		numbers.WriteString(meant.Number + "\n")
	}
	return errors.Join(b.write("bare.jsonl", answers.String()), b.write("numbers.csv", numbers.String()))
}

// writeAnswers writes invoices with their sources, and the sound ones again as one response.
func (b *bench) writeAnswers(count int) error {
	batch := invoices(count)
	batch.Sources = true
	var meant []string
	for line := range batch.Lines() {
		meant = append(meant, line.Meant)
	}
	_, err := b.generate("answers.jsonl", batch)
	// A response may have no more than 16 MiB.
	return errors.Join(err, b.write("list.json", "["+strings.Join(meant[:count/5], ",\n")+"]"))
}

// runCommands runs lines on a new store.
func (b *bench) runCommands(lines []string, expected engine.Expectations) (times []timing, err error) {
	if err := errors.Join(b.removeStore(), b.writeSettings("seam.toml", sample.Schema, expected)); err != nil {
		return nil, err
	}
	for _, line := range lines {
		args, stdin, _ := strings.Cut(line, " < ")
		p := seam(strings.Fields(args)...)
		p.stdin = stdin
		took, _, err := b.once(p)
		if err != nil {
			return nil, err
		}
		times = append(times, took)
	}
	for _, name := range []string{"seam.toml", "seam.reader", "copy.db", "out.xlsx"} {
		err = errors.Join(err, os.RemoveAll(b.path(name)))
	}
	return times, err
}

func (b *bench) writeSettings(name, schema string, expected engine.Expectations) error {
	settings, err := toml.Marshal(map[string]map[string]map[string]engine.Expectations{"schemas": {schema: {"expect": expected}}})
	if err != nil {
		return err
	}
	return b.write(name, string(settings))
}
