package draft

import (
	"slices"

	"github.com/seam/seam/engine/tree"
)

func (d *drafter) objectKeywords(path string, objects []*tree.Node) []tree.Node {
	objects = d.withoutOutliers(path, objects)
	keys, members := keysOf(objects), childrenOf(objects)
	if len(members) == 0 {
		return nil
	}
	if keysAreData(keys, len(objects), members) {
		return []tree.Node{member("additionalProperties", d.schemaFor(path+"/*", members))}
	}
	properties := tree.Node{Kind: tree.Object}
	var required []string
	for _, key := range keys {
		at := tree.Join(path, key.usual)
		if isRare(len(key.values), len(objects)) {
			for _, value := range key.values {
				d.leaveOut(at, "a stray key", 1, exampleOf(value))
			}
			continue
		}
		for _, value := range key.values {
			if value.Key != key.usual {
				d.leaveOut(at, "the key in another spelling", 1, new(text(value.Key)))
			}
		}
		if missing := len(objects) - len(key.values); isRare(missing, len(objects)) {
			required = append(required, key.usual)
			if missing > 0 {
				d.leaveOut(at, "missing", missing, nil)
			}
		}
		properties.Children = append(properties.Children, member(key.usual, d.schemaFor(at, key.values)))
	}
	keywords := []tree.Node{member("properties", properties)}
	if required != nil {
		keywords = append(keywords, member("required", texts(required)))
	}
	return append(keywords, member("additionalProperties", tree.Node{Kind: tree.Bool, Text: "false"}))
}

// keysOf groups the members of objects by key. Spelling counts only if objects have keys such as "x" and "X" together.
func keysOf(objects []*tree.Node) []*word {
	twins := countOf(objects, func(object *tree.Node) bool {
		return len(wordsIn(childrenOf([]*tree.Node{object}), keyOf, false)) < len(object.Children)
	})
	return wordsIn(childrenOf(objects), keyOf, !isRare(twins, len(objects)))
}

// keysAreData reports whether objects are maps, as from a product's name to its price. Most of their keys
// are then rare, or many are, and most lead to objects.
func keysAreData(keys []*word, objects int, members []*tree.Node) bool {
	const many = 10
	rareKeys, rareMembers := 0, 0
	for _, key := range keys {
		if isRare(len(key.values), objects) {
			rareKeys, rareMembers = rareKeys+1, rareMembers+len(key.values)
		}
	}
	toObjects := countOf(members, func(value *tree.Node) bool { return value.Kind == tree.Object })
	return 2*rareMembers > len(members) || rareKeys >= many && !isRare(rareMembers, len(members)) && 3*toObjects > 2*len(members)
}

// withoutOutliers leaves out objects that have none of the keys that most have, such as a wrapper or an error.
func (d *drafter) withoutOutliers(path string, objects []*tree.Node) []*tree.Node {
	usual := map[string]bool{}
	for _, key := range wordsIn(childrenOf(objects), keyOf, false) {
		if 2*len(key.values) > len(objects) {
			usual[plainOf(key.usual)] = true
		}
	}
	isOutlier := func(object *tree.Node) bool {
		return len(object.Children) > 0 && !slices.ContainsFunc(object.Children, func(m tree.Node) bool { return usual[plainOf(m.Key)] })
	}
	if !isMinor(countOf(objects, isOutlier), len(objects)) {
		return objects
	}
	return slices.DeleteFunc(slices.Clone(objects), func(object *tree.Node) bool {
		outlier := isOutlier(object)
		if outlier {
			d.leaveOut(path, "an object with none of the usual keys", 1, object)
		}
		return outlier
	})
}
