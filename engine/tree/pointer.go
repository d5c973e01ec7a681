package tree

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	escapeStep   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")
)

// Join adds a key or an index to a JSON Pointer.
func Join(pointer, step string) string { return pointer + "/" + escaped(step) }

// Parent takes the last step off a JSON Pointer. That of the whole value is its own parent.
func Parent(pointer string) string { return pointer[:max(strings.LastIndexByte(pointer, '/'), 0)] }

// AppendStep is Join for a pointer that is being built in a buffer.
func AppendStep(pointer []byte, step string) []byte {
	return append(append(pointer, '/'), escaped(step)...)
}

func escaped(step string) string {
	for i := range len(step) {
		if step[i] == '~' || step[i] == '/' {
			return escapeStep.Replace(step)
		}
	}
	return step
}

func unescaped(step string) string {
	if strings.IndexByte(step, '~') < 0 {
		return step
	}
	return unescapeStep.Replace(step)
}

// Split returns the keys and indexes of a JSON Pointer. The whole value, "", has none.
func Split(pointer string) ([]string, error) {
	if pointer == "" {
		return nil, nil
	}
	if pointer[0] != '/' {
		return nil, notPointer(pointer)
	}
	steps := strings.Split(pointer[1:], "/")
	for i, step := range steps {
		steps[i] = unescaped(step)
	}
	return steps, nil
}

// Step returns the key or index under which n holds its child i.
func (n *Node) Step(i int) string {
	if n.Kind == Object {
		return n.Children[i].Key
	}
	return strconv.Itoa(i)
}

// index returns the place in n.Children that step names, or -1.
func (n *Node) index(step string) int {
	if n.Kind == Object {
		for i := range n.Children {
			if n.Children[i].Key == step {
				return i
			}
		}
		return -1
	}
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Children) {
		return i
	}
	return -1
}

// At returns the value at a JSON Pointer, or nil. n may be nil.
func (n *Node) At(pointer string) *Node {
	if pointer == "" || n == nil {
		return n
	}
	if pointer[0] != '/' {
		return nil
	}
	for step := range strings.SplitSeq(pointer[1:], "/") {
		i := n.index(unescaped(step))
		if i < 0 {
			return nil
		}
		n = &n.Children[i]
	}
	return n
}

// Set puts value at a JSON Pointer. A new key goes last, as does a list item at the
// index "-" or one past the end. The object or list that takes it must exist.
func (n *Node) Set(pointer string, value Node) error {
	if pointer == "" {
		*n = value
		return nil
	}
	parent, step, err := n.parent(pointer)
	if err != nil {
		return err
	}
	value.Key = ""
	if parent.Kind == Object {
		value.Key = step
	}
	switch i := parent.index(step); {
	case i >= 0:
		parent.Children[i] = value
	case parent.Kind == Object || step == "-" || step == strconv.Itoa(len(parent.Children)):
		parent.Children = append(slices.Clip(parent.Children), value)
	default:
		return fmt.Errorf("%s: the list has no item %s", pointer, step)
	}
	return nil
}

// Delete removes the member or item at a JSON Pointer.
func (n *Node) Delete(pointer string) error {
	if pointer == "" {
		return errors.New("the whole value cannot be deleted")
	}
	parent, step, err := n.parent(pointer)
	if err != nil {
		return err
	}
	i := parent.index(step)
	if i < 0 {
		return fmt.Errorf("%s: there is no such value", pointer)
	}
	parent.Children = slices.Delete(parent.Children, i, i+1)
	return nil
}

func (n *Node) parent(pointer string) (parent *Node, last string, err error) {
	if pointer[0] != '/' {
		return nil, "", notPointer(pointer)
	}
	cut := strings.LastIndexByte(pointer, '/')
	parent = n.At(pointer[:cut])
	if parent == nil || !parent.IsContainer() {
		return nil, "", fmt.Errorf("%s: there is no object or list to hold it", pointer)
	}
	return parent, unescaped(pointer[cut+1:]), nil
}

func notPointer(text string) error {
	return fmt.Errorf("%q is not a JSON Pointer: it must start with /", text)
}
