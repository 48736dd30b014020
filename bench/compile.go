package main

import (
	"fmt"
	"runtime"
)

// printCompile compares with Starlark, the one rival that has a stored form of code.
func printCompile(b *bench) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	printHeader("Compile and load, on one core", "Step", "Source", starlarkName, ptccName, "Starlark ÷ ptcc")
	for _, copies := range []int{smallCopies, hugeCopies} {
		source := realPrelude(copies)
		compile, load := ptccCompiler(source)
		compiles, loads := []contender{{ptccName, compile}}, []contender{{ptccName, load}}
		if !b.alone {
			compile, load := starlarkCompiler(starlarkSource(len(source)))
			compiles, loads = append(compiles, contender{starlarkName, compile}), append(loads, contender{starlarkName, load})
		}
		if err := printStep(b, "compile", len(source), compiles); err != nil {
			return err
		}
		if err := printStep(b, "load", len(source), loads); err != nil {
			return err
		}
	}
	return nil
}

func printStep(b *bench, step string, size int, contenders []contender) error {
	t, err := b.steadyRace(contenders)
	if err != nil {
		return fmt.Errorf("%s: %w", step, err)
	}
	printRow(step, formatSize(size), formatTime(t[starlarkName]), formatTime(t[ptccName]),
		ratioOf(t[starlarkName], t[ptccName]).String())
	return nil
}
