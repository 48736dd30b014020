//go:build !unix

package files

import "io/fs"

func newFileMode() fs.FileMode { return 0o666 }
