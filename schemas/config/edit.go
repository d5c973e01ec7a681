package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/safefile"
)

var errNoSchema = errors.New("settings are saved by schema, and these records were loaded without one")

// AddFix saves a fix for the schema with that Setup name, and returns it as saved: a fix with
// no name is given one. It replaces a fix for the same path and old value.
func (f *File) AddFix(name string, fix engine.Fix) (engine.Fix, error) {
	if name == "" {
		return fix, errNoSchema
	}
	err := f.edit(func(now *contents, text layout) (layout, error) {
		key := now.keyFor(name)
		for _, old := range now.fixesOf(key) {
			if old.Path != fix.Path || !bytes.Equal(old.From, fix.From) {
				continue
			}
			if fix.Name == "" {
				fix.Name = old.Name
			}
			text = text.withoutFix(old.Name)
		}
		if fix.Name == "" {
			fix.Name = now.nameFor(fix)
		}
		table := fixTable{Name: fix.Name, Path: fix.Path, From: string(fix.From), To: string(fix.To), Delete: fix.To == nil}
		return text.withTable("[[schemas."+quoteKey(key)+".fixes]]", encode(table)), nil
	})
	return fix, err
}

// RemoveFix removes the saved fix of that name.
func (f *File) RemoveFix(name string) error {
	return f.edit(func(now *contents, text layout) (layout, error) {
		if !now.hasFix(name) {
			return "", fmt.Errorf("%s has no saved fix named %q", f.path, name)
		}
		shorter := text.withoutFix(name)
		if shorter == text {
			return "", fmt.Errorf("%s writes the fix %q inline; remove it in an editor", f.path, name)
		}
		return shorter, nil
	})
}

// SetLocale saves the locale of the schema with that Setup name.
func (f *File) SetLocale(name, locale string) error {
	if name == "" {
		return errNoSchema
	}
	return f.edit(func(now *contents, text layout) (layout, error) {
		return text.withSetting(now.keyFor(name), "locale", encode(Overrides{Locale: &locale})), nil
	})
}

// Trust adds a rule to those trusted for the schema with that Setup name.
func (f *File) Trust(name, rule string) error {
	if name == "" {
		return errNoSchema
	}
	return f.edit(func(now *contents, text layout) (layout, error) {
		key, rules := now.keyFor(name), []string{rule}
		if off := now.Schemas[key].Off; off != nil && slices.Contains(*off, rule) {
			text = text.withSetting(key, "off", encode(Overrides{Off: new(without(*off, rules))}))
		}
		trusted := append(without(now.settings(name, engine.Settings{}).Trust, rules), rule)
		return text.withSetting(key, "trust", encode(Overrides{Trust: &trusted})), nil
	})
}

// Expect adds to the expectations of the schema with that Setup name. It leaves alone what is there already.
func (f *File) Expect(name string, more engine.Expectations) error {
	return f.editExpectations(name, func(old engine.Expectations) engine.Expectations { return old.With(more) })
}

// StopExpecting removes some of the expectations of the schema with that Setup name.
func (f *File) StopExpecting(name string, less engine.Expectations) error {
	if has := f.Expectations(f.TableOf(name)); has.Without(less).Equal(has) {
		return nil
	}
	return f.editExpectations(name, func(old engine.Expectations) engine.Expectations { return old.Without(less) })
}

func (f *File) editExpectations(name string, change func(old engine.Expectations) engine.Expectations) error {
	if name == "" {
		return errNoSchema
	}
	return f.edit(func(now *contents, text layout) (_ layout, err error) {
		key := now.keyFor(name)
		old := now.Schemas[key].Expect
		all := change(old)
		remove := func(setting string, within ...string) {
			shorter := text.withoutSetting(key, setting, within...)
			if shorter == text {
				err = fmt.Errorf("%s writes %s inline; remove it in an editor", f.path, setting)
			}
			text = shorter
		}
		for _, list := range []struct {
			name     string
			old, all []string
		}{{"in_source", old.InSource, all.InSource}, {"agree", old.Agree, all.Agree}, {"unique", old.Unique, all.Unique}} {
			switch {
			case slices.Equal(list.old, list.all) && (list.old == nil) == (list.all == nil):
			case list.all == nil:
				remove(list.name, "expect")
			default:
				text = text.withSetting(key, list.name, encode(map[string][]string{list.name: list.all}), "expect")
			}
		}
		for name := range old.Holds {
			if _, kept := all.Holds[name]; !kept {
				remove(name, "expect", "holds")
			}
		}
		for name := range old.InList { // a list is only ever added by hand
			if _, kept := all.InList[name]; !kept {
				remove(name, "expect", "in_list")
			}
		}
		for _, name := range slices.Sorted(maps.Keys(all.Holds)) {
			if old.Holds[name] != all.Holds[name] {
				text = text.withSetting(key, name, encode(map[string]string{name: all.Holds[name]}), "expect", "holds")
			}
		}
		return text, err
	})
}

// edit changes the file as it is now, which may be newer than c, and brings c up to date.
func (f *File) edit(change func(now *contents, text layout) (layout, error)) error {
	var next *contents
	err := safefile.Update(f.path, safefile.Public, func(w io.Writer) error {
		now, text, err := readContents(f.path)
		if err != nil {
			return err
		}
		changed, err := change(now, layout(text))
		if err != nil {
			return err
		}
		if next, err = parseContents(f.path, []byte(changed)); err != nil {
			return fmt.Errorf("%s is unchanged, as the change does not fit the way it is written; make it in an editor: %w", f.path, err)
		}
		_, err = io.WriteString(w, string(changed))
		return err
	})
	if err == nil {
		f.contents.Store(next)
	}
	return err
}
