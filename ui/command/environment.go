package command

import (
	"cmp"
	"os"
	"os/user"

	"github.com/spf13/cobra"
)

// storePath returns the path of the store: --db, else SEAM_DB, else seam.db.
func storePath(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("db").Value.String(), os.Getenv("SEAM_DB"), "seam.db")
}

// userName returns who is deciding: SEAM_USER, else the login name.
func userName() string {
	if name := os.Getenv("SEAM_USER"); name != "" {
		return name
	}
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "unknown"
}
