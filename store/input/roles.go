package input

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
)

// role is the part of an item that a column supplies.
type role uint8

const (
	responseRole role = iota
	idRole
	modelRole
	sourceRole
	reasonRole
	errorRole
	clientRole
	noRole
)

// wholeObject is the name under which an object is itself the response.
const wholeObject = "."

// The ranks of the names for a response. The lowest that is present wins, and a tie is an error.
const (
	surely = iota
	usually
	// perhaps is for names that as often hold the source or the right answer.
	perhaps
)

// usualRole returns the role that a folded name supplies, and its rank among that role's names.
func usualRole(name string) (role, int) {
	switch name {
	case "response":
		return responseRole, surely
	case "output", "completion", "generation", "generatedtext", "responsetext", "outputtext", "reply", "raw",
		"rawresponse", "rawoutput", "modelresponse", "modeloutput", "llmresponse", "llmoutput", "airesponse", "assistant":
		return responseRole, usually
	case "prediction", "answer", "result", "content", "text":
		return responseRole, perhaps
	}
	for r, names := range usualNames {
		if rank := slices.Index(names, name); rank >= 0 {
			return r, rank
		}
	}
	return noRole, 0
}

var usualNames = map[role][]string{
	idRole:     {"customid", "id", "recordid", "key", "uuid", "requestid"},
	modelRole:  {"model", "modelname", "modelid", "modelversion"},
	sourceRole: {"source", "prompt", "input", "document", "messages", "request"},
	reasonRole: {"finishreason", "stopreason", "donereason", "stoptype", "completionreason", "finishreasons"},
	errorRole:  {"error", "errorstr", "errormessage", "exception"},
}

// claim is how far a column's name says that a model wrote it.
type claim uint8

const (
	// noClaim covers "output" and "answer", which data sets use for the right answer too.
	noClaim claim = iota
	// mayClaim is such a name with a word that is not known, as in "llama_answer".
	mayClaim
	claims
)

func claimOf(name string) claim {
	words := reply.Words(name)
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(strings.Fields(list), word) })
	}
	if len(words) == 0 || has("expected gold golden reference ref true truth correct target ideal human label parsed raw has is") {
		return noClaim
	}
	switch strings.TrimSuffix(words[len(words)-1], "s") {
	case "prediction", "pred", "predict", "predicted", "generation", "generated":
		return claims
	case "response", "output", "completion", "answer", "reply":
		if len(words) > 1 && !has(claimingWords) {
			return mayClaim
		}
	case "text", "json", "result":
	default:
		return noClaim
	}
	if has(claimingWords) {
		return claims
	}
	return noClaim
}

const claimingWords = "model llm ai pred predicted generated actual"

// foldKey removes what is only spelling from a column's name.
func foldKey(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-\t\u00a0", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// key is what is known of a column from its name.
type key struct {
	name  string
	role  role
	rank  int
	claim claim
	// provider marks a name that providers use, and showsReply one that shows a string response to be part of a reply.
	provider, showsReply bool
}

// picked holds the member that supplies each role, or nil.
type picked [noRole]*member

// roleFinder decides which column has which role. It is not safe for concurrent use.
type roleFinder struct {
	// given holds the user's name for each role, and paths the same as a gjson path, if it is nested.
	given, paths [noRole]string
	keys         map[string]*key
}

func newRoleFinder(fields Fields) *roleFinder {
	f := &roleFinder{keys: map[string]*key{}}
	f.given = [noRole]string{fields.Response, fields.ID, fields.Model, fields.Source, fields.FinishReason, clientRole: fields.Client}
	for i, name := range f.given {
		steps, err := tree.Split(name)
		if err != nil {
			steps = strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
		}
		if len(steps) == 1 && err == nil {
			f.given[i] = steps[0]
		}
		for j := range steps {
			steps[j] = gjson.Escape(steps[j])
		}
		if len(steps) > 1 {
			f.paths[i] = strings.Join(steps, ".")
		}
	}
	return f
}

// key returns what a name stands for.
func (f *roleFinder) key(name []byte) *key {
	const maxKeys = 4096
	if known := f.keys[string(name)]; known != nil {
		return known
	}
	k := &key{name: string(name)}
	k.provider, k.showsReply = reply.Owns(k.name), k.name == "done" || k.name == "object"
	k.role, k.rank = f.roleOf(k.name)
	if f.given[responseRole] == "" && (k.role == responseRole || k.role == noRole) {
		k.claim = claimOf(k.name)
	}
	if len(f.keys) == maxKeys {
		clear(f.keys)
	}
	f.keys[string(name)] = k
	return k
}

func (f *roleFinder) roleOf(name string) (role, int) {
	if i := slices.Index(f.given[:], name); i >= 0 && name != "" {
		return role(i), surely
	}
	folded := foldKey(name)
	for i, given := range f.given {
		if given != "" && foldKey(given) == folded {
			return role(i), usually
		}
	}
	if usual, rank := usualRole(folded); usual != noRole && f.given[usual] == "" {
		return usual, rank
	}
	return noRole, 0
}

func (f *roleFinder) isHeader(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		found, _ := f.roleOf(name)
		return found == responseRole
	})
}

func (f *roleFinder) missingHeader(names []string) error {
	return errors.New(f.missingResponse("column", names))
}

func (f *roleFinder) responseIn(names []string) (int, error) {
	members := make([]member, len(names))
	for i, name := range names {
		members[i].key = f.key([]byte(name))
	}
	best, err := f.pick(members)
	for i := range members {
		if best[responseRole] == &members[i] {
			return i, err
		}
	}
	return 0, err
}

// pick chooses a member for each role. Its error is a tie for the response.
func (f *roleFinder) pick(members []member) (picked, error) {
	var best picked
	var rival *member
	for i := range members {
		m := &members[i]
		if m.role == noRole || m.role != responseRole && isBlank(m.value) || m.role == idRole && bytes.HasPrefix(m.value, []byte("[")) {
			continue
		}
		switch held := best[m.role]; {
		case held == nil || m.rank < held.rank:
			best[m.role] = m
			if m.role == responseRole {
				rival = nil
			}
		case m.rank == held.rank && m.role == responseRole:
			rival = m
		}
	}
	rival = cmp.Or(rival, likelierResponse(members, best[responseRole]))
	if rival != nil {
		return best, &ambiguity{best[responseRole].name, rival.name}
	}
	return best, nil
}

// likelierResponse returns a column that is more plainly a model's than the one chosen, which may then be the right answer.
func likelierResponse(members []member, chosen *member) *member {
	if chosen == nil || chosen.claim == claims {
		return nil
	}
	for i := range members {
		m := &members[i]
		holdsJSON := m.claim == mayClaim && chosen.rank != surely && bytes.ContainsAny(m.text, "{[")
		if m != chosen && (m.claim == claims || holdsJSON) {
			return m
		}
	}
	return nil
}

// ambiguity is two places that could each hold the response.
type ambiguity [2]string

func (a *ambiguity) Error() string {
	return fmt.Sprintf("both %q and %q could hold the response; name one with --response-field", a[0], a[1])
}

// pickNested fills in the roles that the user named by a path.
func (f *roleFinder) pickNested(best *picked, text []byte) {
	for i, path := range f.paths {
		if path == "" || best[i] != nil {
			continue
		}
		if found := gjson.GetBytes(text, path); found.Exists() {
			best[i] = memberOf(&key{name: f.given[i]}, []byte(found.Raw))
		}
	}
	if f.given[responseRole] == wholeObject {
		best[responseRole] = memberOf(&key{name: wholeObject}, text)
	}
}

// pickLangExtract gives their roles to the members of LangExtract's result, whose "text" is the document.
func (f *roleFinder) pickLangExtract(best *picked, o *object) {
	response := best[responseRole]
	if response == nil || response.name != "text" && response.name != "extractions" || o.named("extractions") == nil {
		return
	}
	if response.rank == perhaps {
		best[responseRole] = nil
	}
	for r, name := range [...]string{responseRole: "extractions", idRole: "document_id", sourceRole: "text"} {
		if m := o.named(name); m != nil && name != "" && best[r] == nil && f.given[r] == "" {
			m.key, best[r] = &key{name: name, role: role(r)}, m
		}
	}
}

// missingResponse says that none of the names, each that of a column or a field, is the response's.
func (f *roleFinder) missingResponse(noun string, names []string) string {
	if given := f.given[responseRole]; given != "" {
		return fmt.Sprintf("there is no %s %q%s; check --response-field", noun, given, among(names))
	}
	return fmt.Sprintf("there is no response %s%s; name it with --response-field", noun, among(names))
}

// among lists some names for a message that says what is not one of them.
func among(names []string) string {
	const maxNames, maxNameBytes = 8, 40
	if len(names) == 0 {
		return ""
	}
	var list []string
	for _, name := range names[:min(len(names), maxNames)] {
		list = append(list, fmt.Sprintf("%.*q", maxNameBytes, name))
	}
	if len(names) > maxNames {
		list = append(list, "…")
	}
	return " among " + strings.Join(list, ", ")
}
