package recordview

import "syscall"

// detached keeps the console's ctrl+c from a viewer.
var detached = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
