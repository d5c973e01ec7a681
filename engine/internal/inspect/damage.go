package inspect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// damage objects to a string with a control character in place of a letter, or a template's markup.
func (in *Inspector) damage(n *tree.Node, shape *schema.Shape) {
	if isMember(n, shape) {
		return
	}
	if i := lostLetter(n.Text); i >= 0 {
		message := fmt.Sprintf(`the control character \u%04x stands where a letter was probably meant`, n.Text[i])
		in.report(n, rule.FaultEncoding, message).Reach = rule.ReachValue
	} else if markup := leakedMarkup(n); markup != "" {
		// What follows the markup may be the value of another key, so the fault reaches them all.
		in.report(n, rule.FaultLeakedMarkup, "the string holds the markup "+edit.Excerpt(markup))
	}
}

// del is the one control character that strict JSON need not escape.
const del = 0x7f

// lostLetter returns the offset of a control character that no text has a use for there, or -1.
// Constrained decoding leaves one where it cuts an escape such as \u00e9 short.
func lostLetter(text string) int {
	const escape = 0x1b
	const separators = "\x01\x1d\x1e\x1f" // of fields in protocols and barcodes
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != del || '\b' <= c && c <= '\r' {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+1:])
		switch {
		case c == escape && strings.ContainsRune(`[]()\`, after), c == '\a' && strings.Contains(text[:i], "\x1b]"): // a terminal's codes
		case strings.IndexByte(separators, c) >= 0 && !unicode.IsLower(after):
		case unicode.IsLetter(before) || spelling.IsWordRune(after), c == 0 && after == 0:
			return i
		}
	}
	return -1
}

// callTags are those in which chat templates put a call and its arguments.
var callTags = []string{"parameter", "invoke", "function", "function_calls", "tool_call", "arg_key", "arg_value"}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[|｜][^<>\s]{1,40}[|｜]>|<escape>|<(/?)(?:\w+:|｜DSML｜)?([\w-]+)(?:(?:=| name=)["']?([^<>"'\s]+)[^<>]*)?>`)
})

// leakedMarkup returns the first token or tag in a string that belongs to the template around it, or "".
// Text may well speak of a token, or hold whole elements, so those must touch a word or stand unpaired.
func leakedMarkup(n *tree.Node) string {
	const mostTags = 100
	text := n.Text
	if strings.IndexByte(text, '<') < 0 || !slices.ContainsFunc([]string{"</", "<param", "<｜", "<escape>", "|>", "｜>"}, func(sign string) bool { return strings.Contains(text, sign) }) {
		return ""
	}
	for _, m := range markup().FindAllStringSubmatchIndex(text, mostTags) {
		start, end, nameStart, nameEnd := m[0], m[1], m[4], m[5]
		isToken, isCloser, namesKey := nameStart < 0, m[3] > m[2], m[6] >= 0
		found := text[start:end]
		if isToken {
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[end:])
			if spelling.IsWordRune(before) || spelling.IsWordRune(after) || before == '.' && end == len(text) {
				return found
			}
			continue
		}
		name := text[nameStart:nameEnd]
		switch {
		case isCloser && (name == n.Key || slices.Contains(callTags, name)) && !strings.Contains(text[:start], "<"+name):
			return found
		case name == "parameter" && namesKey && !strings.Contains(text[end:], "parameter>"):
			return found
		}
	}
	return ""
}

// swallowedMembers objects to a string that holds a key which its object lacks, after what would
// have closed it: "Acme”, “note”: “paid".
func (in *Inspector) swallowedMembers(object *tree.Node, shape *schema.Shape) {
	for i := range object.Children {
		member := &object.Children[i]
		if member.Kind != tree.String || !strings.Contains(member.Text, ":") && !strings.Contains(member.Text, "：") {
			continue
		}
		if key := swallowedKey(member.Text); key != "" {
			other := object.Member(key)
			if _, named := shape.Property(key); named && (other == nil || other.Kind == tree.Null) {
				in.route[len(in.route)-1] = i
				in.report(member, rule.FaultLeakedMarkup, "the string runs on over the key "+edit.Excerpt(key))
			}
		}
	}
}

const quotes = `"'“”‘’`

// swallowedKey returns the first quoted key in text that follows a quote and a comma, outside braces, or "".
func swallowedKey(text string) string {
	const longestKey = 80
	for colon, r := range text {
		if r == '{' {
			break
		}
		if r != ':' && r != '：' {
			continue
		}
		near := text[max(colon-longestKey, 0):colon]
		name := strings.TrimRight(near, quotes)
		comma := strings.LastIndexAny(name, ",，")
		if len(name) == len(near) || comma < 0 || strings.TrimRight(name[:comma], quotes) == name[:comma] {
			continue
		}
		return strings.TrimLeft(name[comma:], ",， \n"+quotes)
	}
	return ""
}
