package schema

// nameList numbers distinct strings in the order in which they were added.
type nameList struct {
	names   []string
	indexes map[string]int
}

// add reports whether name is new.
func (l *nameList) add(name string) bool {
	if l.index(name) >= 0 {
		return false
	}
	if l.indexes == nil {
		l.indexes = map[string]int{}
	}
	l.indexes[name], l.names = len(l.names), append(l.names, name)
	return true
}

// index returns the number of name, or -1. It runs for every key of every response, and
// comparing a few names is quicker than hashing one.
func (l *nameList) index(name string) int {
	const few = 12
	if len(l.names) > few {
		if i, ok := l.indexes[name]; ok {
			return i
		}
		return -1
	}
	for i, known := range l.names {
		if len(known) == len(name) && (name == "" || known[0] == name[0] && known == name) {
			return i
		}
	}
	return -1
}
