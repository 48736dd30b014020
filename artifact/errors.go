package artifact

import (
	"errors"
	"fmt"
)

// Every error of this package wraps one of these, and adds the detail.
var (
	ErrNotArtifact = errors.New("not a ptcc artifact")
	ErrTruncated   = errors.New("the artifact is truncated")
	ErrDamaged     = errors.New("the artifact is damaged")
	ErrVersion     = errors.New("the artifact is of a later format version")
	ErrTooLarge    = errors.New("the artifact is too large")
)

func checkSize(size int) error {
	if size > MaxSize {
		return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, MaxSize>>20)
	}
	return nil
}

func checkListItems(count int) error {
	if count > maxListItems {
		return fmt.Errorf("%w: its exports list more than %d parameters and tools", ErrTooLarge, maxListItems)
	}
	return nil
}
