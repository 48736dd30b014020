// Ptcc compiles PTC-Lisp preludes into hashed artifacts, and runs programs against them.
//
// Each command has a file in this folder and a line in commands.go. What they share
// stands under internal: frame (flags, help, exit statuses), files (finding, reading
// and replacing), prelude (compiling or opening one), report (findings) and terminal.
package main

import (
	"os"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/frame"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/tether"
)

func main() {
	tether.Guard()
	frame.FitMemory()
	os.Exit(frame.Run(commands(), os.Args[1:]))
}
