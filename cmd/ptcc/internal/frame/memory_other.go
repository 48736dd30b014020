//go:build !linux

package frame

// FitMemory does nothing where the address space is not capped.
func FitMemory() {}
