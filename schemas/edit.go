package schemas

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/seam/seam/engine"
)

var errNoSchema = errors.New("settings are saved by schema, and these records were loaded without one")

// AddFix saves a fix for the schema with that Setup name, and returns it as saved: a fix with
// no name is given one. It replaces a fix for the same path and old value.
func (c *Config) AddFix(name string, fix engine.Fix) (engine.Fix, error) {
	if name == "" {
		return fix, errNoSchema
	}
	err := c.edit(func(now *contents, text layout) (layout, error) {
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
func (c *Config) RemoveFix(name string) error {
	return c.edit(func(now *contents, text layout) (layout, error) {
		if !now.hasFix(name) {
			return "", fmt.Errorf("%s has no saved fix named %q", c.path, name)
		}
		shorter := text.withoutFix(name)
		if shorter == text {
			return "", fmt.Errorf("%s writes the fix %q inline; remove it in an editor", c.path, name)
		}
		return shorter, nil
	})
}

// SetLocale saves the locale of the schema with that Setup name.
func (c *Config) SetLocale(name, locale string) error {
	if name == "" {
		return errNoSchema
	}
	return c.edit(func(now *contents, text layout) (layout, error) {
		return text.withSetting(now.keyFor(name), "locale", encode(Overrides{Locale: &locale})), nil
	})
}

// Trust adds a rule to those trusted for the schema with that Setup name.
func (c *Config) Trust(name, rule string) error {
	if name == "" {
		return errNoSchema
	}
	return c.edit(func(now *contents, text layout) (layout, error) {
		key, rules := now.keyFor(name), []string{rule}
		if off := now.Schemas[key].Off; off != nil && slices.Contains(*off, rule) {
			text = text.withSetting(key, "off", encode(Overrides{Off: new(without(*off, rules))}))
		}
		trusted := append(without(now.settings(name, engine.Settings{}).Trust, rules), rule)
		return text.withSetting(key, "trust", encode(Overrides{Trust: &trusted})), nil
	})
}

// edit changes the file as it is now, which may be newer than c, and brings c up to date.
// The new text goes into a lock file that is then renamed, so that writers take turns and
// a reader sees the old text or the new.
func (c *Config) edit(change func(now *contents, text layout) (layout, error)) (err error) {
	target := c.path
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	lock, err := createLock(target + ".lock")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = lock.Close()
			_ = os.Remove(lock.Name())
		}
	}()
	now, text, err := readContents(c.path)
	if err != nil {
		return err
	}
	changed, err := change(now, layout(text))
	if err != nil {
		return err
	}
	next, err := parseContents(c.path, []byte(changed))
	if err != nil {
		return fmt.Errorf("%s is unchanged, as the change does not fit the way it is written; make it in an editor: %w", c.path, err)
	}
	if err := replace(target, lock, string(changed)); err != nil {
		return fmt.Errorf("%s is unchanged: %w", c.path, err)
	}
	c.contents.Store(next)
	return nil
}

func createLock(path string) (*os.File, error) {
	const patience, pause = 3 * time.Second, 5 * time.Millisecond
	for waited := time.Duration(0); waited < patience; waited += pause {
		lock, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return lock, err
		}
		time.Sleep(pause)
	}
	return nil, fmt.Errorf("%s exists; remove it if no other seam is saving settings", path)
}

func replace(target string, lock *os.File, text string) error {
	if old, err := os.Stat(target); err == nil {
		if err := lock.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	_, err := lock.WriteString(text)
	if err = errors.Join(err, lock.Sync(), lock.Close()); err != nil {
		return err
	}
	return os.Rename(lock.Name(), target)
}
