package recordview

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/input/paper"
	"github.com/seam/seam/ui/console/internal/shell"
)

// openOriginal shows the file that the source came from in the system's viewer, while the reviewer carries on.
func (v *View) openOriginal() {
	record := v.shown.Record
	if record.SourceName == "" {
		v.shell.Warn("This record's source did not come from a file. A load with --sources gives it one.")
		return
	}
	v.shell.Start("", func(work *shell.Task) (func(), error) {
		path, err := originalOf(work, v.shell.Store, record)
		if err != nil {
			return nil, err
		}
		work.Meanwhile(func() { v.shell.Say("Opening %s.", path) })
		return nil, view(work, path)
	})
}

func originalOf(ctx context.Context, from *store.Store, record *store.Record) (string, error) {
	dir, err := from.SourceFolder(ctx, record)
	if err != nil {
		return "", err
	}
	if dir == "" {
		return "", fmt.Errorf("the store does not know the folder of %s, since an earlier version of seam loaded it", record.SourceName)
	}
	folder, err := paper.Open(dir)
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", record.SourceName, err)
	}
	defer folder.Close() //nolint:errcheck // it was only read
	return folder.Original(ctx, record.SourceName)
}

// view takes an absolute path, which no program reads as an option. Some viewers stay until their window
// is closed, so it waits only long enough to hear of a failure.
func view(ctx context.Context, path string) error {
	const patience = 2 * time.Second
	program, args := cmp.Or(map[string]string{"darwin": "open", "windows": "rundll32"}[runtime.GOOS], "xdg-open"), []string{path}
	if runtime.GOOS == "windows" {
		args = []string{"url.dll,FileProtocolHandler", path}
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, args...)
	cmd.SysProcAttr = detached
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("the viewer %s could not open %s: %w", program, path, err)
		}
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return nil
}
