package schema

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
)

// This file says where a reference leads. The library would search the whole document for each one,
// and where a dynamic anchor is declared more than once, it would pick one at random.

// file is one standardised document.
type file struct {
	// name is its path from the schema's folder, and "" for the schema itself.
	name  string
	draft draft
	// resources are by address. The file's own is also under the address that it was found at.
	resources map[string]*resource
	// owners has the resource of each subschema that has been indexed.
	owners map[*tree.Node]*resource
	// members has those of each object that a pointer has led through, as it may have thousands.
	members map[*tree.Node]map[string]*tree.Node
}

// resource is a file, or a subschema with an $id: what a fragment is looked for in.
type resource struct {
	file    *file
	address *url.URL
	root    place
	// namesake is an earlier resource with the same address, or nil.
	namesake *resource
	// anchors include the dynamicAnchors.
	anchors, dynamicAnchors map[string]place
}

// place is a value in a file.
type place struct {
	*tree.Node
	pointer  string
	resource *resource
}

func (p place) String() string { return p.resource.file.name + "#" + p.pointer }

// inside returns the place that some keys or indexes lead to. Its Node is nil if there is none.
func (p place) inside(steps ...string) place {
	for _, step := range steps {
		if p.Node != nil {
			p = p.child(p.resource.file.childAt(p.Node, step), step)
		}
	}
	return p
}

func (p place) child(node *tree.Node, step string) place {
	child := place{node, tree.Join(p.pointer, step), p.resource}
	if owner := p.resource.file.owners[node]; owner != nil {
		child.resource = owner
	}
	return child
}

func (f *file) childAt(parent *tree.Node, step string) *tree.Node {
	const few = 16
	if parent.Kind != tree.Object || len(parent.Children) <= few {
		return parent.At(tree.Join("", step))
	}
	if f.members[parent] == nil {
		f.members[parent] = make(map[string]*tree.Node, len(parent.Children))
		for i := range parent.Children {
			f.members[parent][parent.Children[i].Key] = &parent.Children[i]
		}
	}
	return f.members[parent][step]
}

// text returns the string of a keyword, if the place's draft has the keyword.
func (p place) text(keyword string, since draft) (_ string, ok bool) {
	if value := p.Member(keyword); value != nil && value.Kind == tree.String && p.resource.file.draft >= since {
		return value.Text, true
	}
	return "", false
}

// isOnlyReference reports whether the keywords beside a $ref count for nothing, as they do up to draft 7.
func (p place) isOnlyReference() bool {
	_, refers := p.text("$ref", draft4)
	return refers && p.resource.file.draft <= draft7
}

// newFile indexes a document that was found at an address, and returns its root.
func newFile(name string, address *url.URL, document *tree.Node) (place, error) {
	standard, draft, err := standardise(document)
	if err != nil {
		return place{}, err
	}
	f := &file{
		name: name, draft: draft, resources: map[string]*resource{},
		owners: map[*tree.Node]*resource{}, members: map[*tree.Node]map[string]*tree.Node{},
	}
	root, err := place{Node: standard, resource: f.newResource(address, standard, "")}.index()
	f.resources[address.String()] = root.resource
	return root, err
}

func (f *file) newResource(address *url.URL, root *tree.Node, pointer string) *resource {
	r := &resource{file: f, address: address, anchors: map[string]place{}, dynamicAnchors: map[string]place{}}
	r.root = place{root, pointer, r}
	return r
}

// locate splits a reference into the address of a resource and a fragment.
func locate(base *url.URL, reference string) (address *url.URL, fragment string, _ error) {
	parsed, err := url.Parse(reference)
	if err != nil {
		return nil, "", fmt.Errorf("%s is not a valid address", quote(reference))
	}
	fragment, parsed.Fragment, parsed.RawFragment = parsed.Fragment, "", ""
	if *parsed == (url.URL{}) {
		return base, fragment, nil
	}
	return base.ResolveReference(parsed), fragment, nil
}

// index notes the $id and the anchors of a subschema and of those in it. It returns the place, in its own resource if it has one.
func (p place) index() (place, error) {
	f := p.resource.file
	if f.owners[p.Node] != nil {
		return p, nil
	}
	p, err := p.identify()
	if err != nil {
		return p, err
	}
	f.owners[p.Node] = p.resource
	if name, ok := p.text("$anchor", draft2019); ok {
		p.resource.anchors[name] = p
	}
	if name, ok := p.text("$dynamicAnchor", draft2020); ok {
		p.resource.anchors[name], p.resource.dynamicAnchors[name] = p, p
	}
	for i := range p.Children {
		keyword := &p.Children[i]
		switch {
		case holdsSeveral(keyword):
			holder := p.child(keyword, keyword.Key)
			for j := 0; j < len(keyword.Children) && err == nil; j++ {
				_, err = holder.child(&keyword.Children[j], keyword.Step(j)).index()
			}
		case holdsOne(keyword):
			_, err = p.child(keyword, keyword.Key).index()
		}
		if err != nil {
			break
		}
	}
	return p, err
}

// identify reads an $id, which starts a resource. Up to draft 7 it is also the way to write an anchor.
func (p place) identify() (place, error) {
	f := p.resource.file
	id, ok := p.text(f.draft.idKeyword(), draft4)
	if !ok || p.isOnlyReference() {
		return p, nil
	}
	address, anchor, err := locate(p.resource.address, id)
	if err != nil {
		return p, fmt.Errorf("at %s: %w", p, err)
	}
	if address != p.resource.address {
		p.resource = f.newResource(address, p.Node, p.pointer)
		p.resource.namesake = f.resources[address.String()]
		f.resources[address.String()] = p.resource
	}
	if anchor != "" {
		p.resource.anchors[anchor] = p
	}
	return p, nil
}

// follow returns the subschema that a reference leads to, and its fragment.
func (l *loader) follow(from place, reference string) (_ place, fragment string, _ error) {
	address, fragment, err := locate(from.resource.address, reference)
	if err != nil {
		return place{}, "", fmt.Errorf("at %s: %w", from, err)
	}
	holder := from.resource
	if address != holder.address {
		holder = holder.file.resources[address.String()]
		if holder != nil && holder.namesake != nil {
			return place{}, "", fmt.Errorf("$ref names %s, and %s and %s have the same $id: give each its own", reference, holder.namesake.root, holder.root)
		}
	}
	if holder == nil {
		holder, err = l.load(address)
		if err != nil {
			return place{}, "", err
		}
	}
	target := holder.anchors[fragment]
	if fragment == "" || fragment == "/" {
		target = holder.root
	} else if steps, err := tree.Split(fragment); err == nil {
		target = holder.root.inside(steps...)
	}
	if target.Node == nil {
		return place{}, "", fmt.Errorf("$ref names %s, which does not exist", reference)
	}
	target, err = target.index() // it may stand under a keyword that no draft has
	return target, fragment, err
}

// recursiveAnchor is the name under which a $recursiveAnchor counts as a dynamic one.
const recursiveAnchor = ""

// dynamicAnchor returns what the way through a place declares under a name.
func (p place) dynamicAnchor(name string) (_ place, ok bool) {
	if name == recursiveAnchor {
		flag := p.Member("$recursiveAnchor")
		return p, flag != nil && flag.Kind == tree.Bool && flag.Text == "true"
	}
	anchored, ok := p.resource.dynamicAnchors[name]
	return anchored, ok
}

// scope says where dynamic references lead, given the way from the root: to the first declaration of each name.
// A subschema is linked once for each scope that reaches it, so validation meets only plain references.
type scope struct {
	bound map[string]place
	// unbound are the other names that make a difference.
	unbound []string
	// inner has the scopes that differ from this one in one more name.
	inner map[binding]*scope
}

type binding struct {
	name     string
	anchored *tree.Node
}

func newScope(names []string) *scope {
	return &scope{bound: map[string]place{}, unbound: names, inner: map[binding]*scope{}}
}

// enter returns the scope within a place.
func (s *scope) enter(p place) *scope {
	for _, name := range s.unbound {
		anchored, ok := p.dynamicAnchor(name)
		if !ok {
			continue
		}
		key := binding{name, anchored.Node}
		if s.inner[key] == nil {
			inner := newScope(slices.DeleteFunc(slices.Clone(s.unbound), func(other string) bool { return other == name }))
			maps.Copy(inner.bound, s.bound)
			inner.bound[name], s.inner[key] = anchored, inner
		}
		s = s.inner[key]
	}
	return s
}

// The keywords that hold subschemas.
var (
	withOne = strings.Fields(`not if then else additionalProperties unevaluatedProperties propertyNames
		items additionalItems unevaluatedItems contains contentSchema`)
	withSeveral = strings.Fields(`allOf anyOf oneOf prefixItems properties patternProperties dependencies dependentSchemas $defs definitions`)
)

func holdsOne(keyword *tree.Node) bool { return slices.Contains(withOne, keyword.Key) }

func holdsSeveral(keyword *tree.Node) bool {
	return slices.Contains(withSeveral, keyword.Key) || keyword.Key == "items" && keyword.Kind == tree.Array
}
