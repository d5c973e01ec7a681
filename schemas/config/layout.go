package config

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// layout is the text of a valid seam.toml. Its methods splice single lines and tables, since
// encoding the whole document again would lose the user's comments and order.
type layout string

// span is a table's header, or a key with its value, without any comment that follows.
type span struct {
	key        []string
	value      string
	start, end int
}

type section struct {
	header  span
	entries []span
}

// sections returns the file's tables. The first holds the keys that precede any header.
func (l layout) sections() []section {
	var parser unstable.Parser
	parser.Reset([]byte(l))
	sections := []section{{}}
	for parser.NextExpression() {
		node := parser.Expression()
		found := keySpan(node)
		if node.Kind == unstable.KeyValue {
			found.value, found.end = string(node.Value().Data), int(node.Raw.Offset+node.Raw.Length)
			last := &sections[len(sections)-1]
			last.entries = append(last.entries, found)
			continue
		}
		found.start = len(strings.TrimRight(string(l[:found.start]), "[ \t"))
		found.end += len(l[found.end:]) - len(strings.TrimLeft(strings.TrimLeft(string(l[found.end:]), " \t"), "]"))
		sections = append(sections, section{header: found})
	}
	return sections
}

func keySpan(node *unstable.Node) (found span) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if found.key == nil {
			found.start = int(part.Raw.Offset)
		}
		found.key = append(found.key, string(part.Data))
		found.end = int(part.Raw.Offset + part.Raw.Length)
	}
	return found
}

// line returns the bounds of the lines that hold s, with the last one's line ending.
func (l layout) line(s span) (start, end int) {
	start, end = strings.LastIndexByte(string(l[:s.start]), '\n')+1, len(l)
	if i := strings.IndexByte(string(l[s.end:]), '\n'); i >= 0 {
		end = s.end + i + 1
	}
	return start, end
}

// lines returns text with the file's own line endings.
func (l layout) lines(text string) layout {
	if strings.Contains(string(l), "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return layout(text)
}

// ended returns the text with its last line ended.
func (l layout) ended() layout {
	if l == "" || strings.HasSuffix(string(l), "\n") {
		return l
	}
	return l + l.lines("\n")
}

func (l layout) withTable(header, body string) layout {
	if l != "" {
		header = "\n" + header
	}
	return l.ended() + l.lines(header+"\n"+body+"\n")
}

// withSetting puts entry, which sets the named setting, into a schema's table, or one within that.
func (l layout) withSetting(schemaKey, setting, entry string, within ...string) layout {
	for _, section := range l.sections() {
		if !slices.Equal(section.header.key, append([]string{"schemas", schemaKey}, within...)) {
			continue
		}
		for _, old := range section.entries {
			if slices.Equal(old.key, []string{setting}) {
				return l[:old.start] + layout(entry) + l[old.end:]
			}
		}
		last := section.header
		if len(within) > 0 && len(section.entries) > 0 {
			last = section.entries[len(section.entries)-1]
		}
		_, end := l.line(last)
		return l[:end].ended() + l.lines(entry+"\n") + l[end:]
	}
	return l.withTable("["+strings.Join(append([]string{"schemas", quoteKey(schemaKey)}, within...), ".")+"]", entry)
}

// withoutSetting takes a setting, which may be a table itself, out of a schema's table or one within that. It leaves the comments.
func (l layout) withoutSetting(schemaKey, setting string, within ...string) layout {
	wanted := slices.Concat([]string{"schemas", schemaKey}, within, []string{setting})
	isWanted := func(key []string) bool { return len(key) >= len(wanted) && slices.Equal(key[:len(wanted)], wanted) }
	for _, section := range slices.Backward(l.sections()) {
		for _, entry := range slices.Backward(section.entries) {
			if isWanted(slices.Concat(section.header.key, entry.key)) {
				l = l.without(entry)
			}
		}
		if isWanted(section.header.key) {
			l = l.without(section.header)
		}
	}
	return l
}

// withoutFix takes out the header and keys of the named fix, and leaves its comments.
func (l layout) withoutFix(name string) layout {
	for _, section := range l.sections()[1:] {
		named := func(entry span) bool { return entry.key[0] == "name" && entry.value == name }
		if !slices.ContainsFunc(section.entries, named) {
			continue
		}
		start, _ := l.line(section.header)
		for _, entry := range slices.Backward(section.entries) {
			l = l.without(entry)
		}
		l = l.without(section.header)
		// A blank line before the table came with it.
		before := strings.TrimSuffix(strings.TrimSuffix(string(l[:start]), "\n"), "\r")
		if strings.HasSuffix(before, "\n") {
			return layout(before) + l[start:]
		}
		break
	}
	return l
}

func (l layout) without(s span) layout {
	start, end := l.line(s)
	comment := strings.TrimLeft(string(l[s.end:end]), " \t\r\n")
	return l[:start] + layout(comment) + l[end:]
}

// encode returns the lines that set the keys of a table.
func encode[T fixTable | Overrides | map[string]bool | map[string]string | map[string][]string](table T) string {
	// These types hold only strings and booleans, which always encode.
	text, _ := toml.Marshal(table)
	return strings.TrimSuffix(string(text), "\n")
}

func quoteKey(key string) string {
	return strings.TrimSuffix(encode(map[string]bool{key: true}), " = true")
}
