package schema

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

const (
	maxShownRunes   = 60
	maxShownMembers = 12
)

// word builds the violations for one keyword, from the schema and the value. The library's own
// messages are in no fixed order, and garble a % in an enum.
func (r *report) word(f *findings, err *jsonschema.ValidationError) {
	sub, keyword, rest := r.origin(err)
	c, value := sub.compiled, f.value
	switch keyword {
	case "":
		f.add(wordForbidden(f.site))
	case "type":
		f.add("type", wordType(value, sub.types|f.shape.Types()&Null&^TypeOf(value)))
	case "const":
		f.add("enum", wordEnum(value, sub.enum))
	case "enum":
		f.add("enum", wordEnum(value, sub.written.Member("enum").Children))
	case "required":
		for _, key := range c.Required {
			if value.Member(key) == nil {
				f.addAtKey("required", key, wordRequired(key))
			}
		}
	case "dependencies", "dependentRequired":
		pointer, _ := url.PathUnescape(rest) // the library escaped it
		steps := tree.Path("/" + pointer).Steps()
		if needed := sub.written.Member(keyword).At("/" + pointer); needed != nil {
			f.addAtKey("required", needed.Text, fmt.Sprintf("the key %s is missing, and is required with %s", quote(needed.Text), quote(steps[0])))
		}
	case "propertyNames":
		r.wordKeys(f, sub.names)
	case "format":
		f.add("format", wordFormat(value, c.Format))
	case "pattern":
		f.add("pattern", fmt.Sprintf("%s does not match the pattern %s", show(value), shorten(sub.pattern.text)))
	case "uniqueItems":
		f.add("unique", strings.Replace(err.Message, "items at index", "items", 1)+", and each must be different")
	case "oneOf":
		f.add("union", show(value)+" fits more than one alternative, and must fit exactly one")
	default:
		f.add(wordBound(sub, keyword, value))
	}
}

func wordBound(sub *subschema, keyword string, value *tree.Node) (kind, message string) {
	c, size := sub.compiled, len(value.Children)
	switch keyword {
	case "minimum":
		return "range", fmt.Sprintf("%s is less than the minimum of %s", show(value), sub.bound(keyword))
	case "maximum":
		return "range", fmt.Sprintf("%s is more than the maximum of %s", show(value), sub.bound(keyword))
	case "exclusiveMinimum":
		return "range", fmt.Sprintf("%s must be more than %s", show(value), sub.bound(keyword))
	case "exclusiveMaximum":
		return "range", fmt.Sprintf("%s must be less than %s", show(value), sub.bound(keyword))
	case "multipleOf":
		return "range", fmt.Sprintf("%s is not a multiple of %s", show(value), sub.bound(keyword))
	case "minLength":
		return "length", fmt.Sprintf("%s is shorter than the minimum of %s", show(value), count(c.MinLength, "character"))
	case "maxLength":
		return "length", fmt.Sprintf("%s is longer than the maximum of %s", show(value), count(c.MaxLength, "character"))
	case "minItems":
		return "length", fmt.Sprintf("the list has %s, and needs at least %d", count(size, "item"), c.MinItems)
	case "maxItems":
		return "length", fmt.Sprintf("the list has %s, and may have at most %d", count(size, "item"), c.MaxItems)
	case "minProperties":
		return "length", fmt.Sprintf("the object has %s, and needs at least %d", count(size, "key"), c.MinProperties)
	case "maxProperties":
		return "length", fmt.Sprintf("the object has %s, and may have at most %d", count(size, "key"), c.MaxProperties)
	case "minContains":
		return "schema", fmt.Sprintf("the list needs at least %s fitting %s", count(c.MinContains, "item"), sub.bound("contains"))
	case "maxContains":
		return "schema", fmt.Sprintf("the list may have at most %s fitting %s", count(c.MaxContains, "item"), sub.bound("contains"))
	case "not":
		return "schema", fmt.Sprintf("%s fits what the schema rules out: %s", show(value), sub.bound(keyword))
	default:
		return "schema", fmt.Sprintf("%s does not fit the %s %s", show(value), keyword, sub.bound(keyword))
	}
}

// bound returns the value of a keyword as the schema spells it.
func (s *subschema) bound(keyword string) string {
	node := s.written.Member(keyword)
	if node == nil {
		return "its condition" // the opposite of an if has no text of its own
	}
	if inclusive, ok := strings.CutPrefix(keyword, "exclusive"); ok && node.Kind == tree.Bool {
		return s.bound(strings.ToLower(inclusive))
	}
	return shorten(string(node.JSON()))
}

// wordKeys reports each key that propertyNames does not allow.
func (r *report) wordKeys(f *findings, names *subschema) {
	shape := r.schema.shapeOf(conjunction{names})
	for i := 0; i < len(f.value.Children) && len(f.own) < r.room; i++ {
		key := f.value.Children[i].Key
		if name := (&tree.Node{Kind: tree.String, Text: key}); !shape.Valid(name) {
			f.addAtKey("unknown-key", key, "the key is not allowed: "+shape.Violations(name)[0].Message)
		}
	}
}

func wordForbidden(at site) (kind, message string) {
	switch {
	case at.parent == nil:
		return "schema", "the schema allows no value here"
	case at.parent.Kind == tree.Array:
		return "length", "the list may have no item at this index"
	default:
		return "unknown-key", fmt.Sprintf("the key %s is not allowed", quote(at.value.Key))
	}
}

func wordRequired(key string) string {
	return fmt.Sprintf("the required key %s is missing", quote(key))
}

// typeWords is in the order in which a message lists types.
var typeWords = []struct {
	types Types
	words string
}{
	{Object, "an object"}, {Array, "a list"}, {String, "a string"}, {Number, "a number"},
	{Integer, "an integer"}, {Boolean, "true or false"}, {Null, "null"},
}

func wordType(value *tree.Node, allowed Types) string {
	if allowed&Number != 0 {
		allowed &^= Integer
	}
	var words []string
	for _, entry := range typeWords {
		if allowed&entry.types != 0 {
			words = append(words, entry.words)
		}
	}
	return fmt.Sprintf("expected %s, but found %s", strings.Join(words, " or "), describe(value))
}

func wordEnum(value *tree.Node, members []tree.Node) string {
	if len(members) == 1 {
		return fmt.Sprintf("expected %s, but found %s", shorten(string(members[0].JSON())), describe(value))
	}
	shown := members[:min(len(members), maxShownMembers)]
	// Quotes are left off only where nothing could be mistaken without them.
	bare := value.Kind == tree.String && !slices.ContainsFunc(shown, func(member tree.Node) bool {
		return member.Kind != tree.String || member.Text == "" || strings.Contains(member.Text, ",") ||
			quote(member.Text) != `"`+strings.TrimSpace(member.Text)+`"`
	})
	var words []string
	for _, member := range shown {
		if bare {
			words = append(words, member.Text)
		} else {
			words = append(words, shorten(string(member.JSON())))
		}
	}
	message := fmt.Sprintf("%s is not one of %s", show(value), strings.Join(words, ", "))
	if more := len(members) - len(words); more > 0 {
		return fmt.Sprintf("%s and %d more", message, more)
	}
	return message
}

var formatWords = map[string]string{
	"date":      "a date such as 2026-08-14",
	"date-time": "a date and time with a zone, such as 2026-08-14T09:30:00Z",
	"time":      "a time with a zone, such as 09:30:00Z",
	"duration":  "a duration such as P1DT12H",
	"email":     "an email address",
	"hostname":  "a host name",
	"ipv4":      "an IPv4 address",
	"ipv6":      "an IPv6 address",
	"uri":       "a full URI such as https://example.com/page",
	"uuid":      "a UUID",
}

func wordFormat(value *tree.Node, format string) string {
	if words, ok := formatWords[format]; ok {
		return show(value) + " is not " + words
	}
	return show(value) + " is not a valid " + format
}

// show names a value as the subject of a message.
func show(value *tree.Node) string {
	switch value.Kind {
	case tree.Object:
		return "the object"
	case tree.Array:
		return "the list"
	case tree.String:
		return quote(value.Text)
	default:
		return shorten(string(value.JSON()))
	}
}

// describe names a value with its type.
func describe(value *tree.Node) string {
	switch value.Kind {
	case tree.Object:
		return "an object"
	case tree.Array:
		return "a list"
	case tree.String, tree.Number:
		return "the " + value.Kind.String() + " " + show(value)
	default:
		return show(value)
	}
}

func quote(text string) string { return tree.Quote(shorten(text)) }

func shorten(text string) string { return tree.Shorten(text, maxShownRunes) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
