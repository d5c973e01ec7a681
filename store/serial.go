package store

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// serialWords say that something is one of a batch, and not what it is about.
var serialWords = strings.Fields(`answer batch call case completion custom customid entry example gen generation i id idx index item job key line msg n no num number
	out output prompt q query r record reply req request requestid resp response result row run sample task test`)

// isSerial reports whether an id only counts the responses of a batch, so that the next batch has it
// too: a place such as out.jsonl:12, or 7, request-1 and response_003.json. line is where the id was read.
func isSerial(id string, line int) bool {
	const digits = "0123456789"
	stem := strings.TrimRight(id, digits)
	if stem != id && (strings.HasSuffix(stem, "#") && strings.ContainsAny(stem, ".: ") || strings.HasSuffix(id, ":"+strconv.Itoa(line))) {
		return true
	}
	if extension := path.Ext(id); !strings.ContainsAny(extension, digits) {
		id = strings.TrimSuffix(id, extension)
	}
	// No batch counts so far: this is a date, a time or a key in someone's database.
	const longestCount = 7
	if slices.ContainsFunc(strings.FieldsFunc(id, func(r rune) bool { return !unicode.IsDigit(r) }), func(number string) bool {
		return len(strings.TrimLeft(number, "0")) > longestCount
	}) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(id), func(r rune) bool { return !unicode.IsLetter(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(serialWords, strings.TrimSuffix(word, "s")) })
}
