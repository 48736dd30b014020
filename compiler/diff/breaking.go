package diff

import (
	"fmt"
	"strconv"

	"github.com/ptcc-dev/ptcc/artifact"
)

func (c *comparison) breaking() (changes []Change) {
	for i := range c.old.Artifact.Exports {
		old := &c.old.Artifact.Exports[i]
		report := func(code, message, detail string) {
			changes = append(changes, Change{Group: Breaking, Code: code, Ref: old.Ref, Message: message, Detail: detail})
		}
		switch new, kept := c.new.Artifact.Export(old.Ref); {
		case !kept:
			report("export_removed", "this export was removed", "")
		case old.Kind != new.Kind:
			report("kind_changed", "its kind changed:", fromTo(old.Kind, new.Kind))
		default:
			if new.MinArity > old.MinArity || new.Arity != artifact.Variadic && new.Arity != old.Arity {
				report("arity_narrowed", "its arity narrowed:", fromTo(arity(old), arity(new)))
			}
			if _, breaks := compareContracts(old, new); breaks {
				report("contract_narrowed", "its contract narrowed:", contracts(old, new))
			}
		}
	}
	return changes
}

func arity(e *artifact.Export) string {
	if e.Arity == artifact.Variadic {
		return fmt.Sprintf("%d or more", e.MinArity)
	}
	return strconv.Itoa(e.Arity)
}
