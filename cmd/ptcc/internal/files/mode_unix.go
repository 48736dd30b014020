//go:build unix

package files

import (
	"io/fs"
	"syscall"
)

// newFileMode applies the umask, which the atomic writer does not.
func newFileMode() fs.FileMode {
	mask := syscall.Umask(0o077) // it can be read only by setting it
	syscall.Umask(mask)
	return 0o666 &^ fs.FileMode(mask)
}
