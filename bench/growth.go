package main

import (
	"fmt"
	"runtime"
	"time"
)

// shapes are preludes that stress different parts of the compiler, each with its smaller size.
var shapes = []struct {
	name     string
	generate func(n int) []byte
	n        int
}{
	{"real", realPrelude, hugeCopies / 10},
	{"wide", widePrelude, 2_500},
	{"chain", chainPrelude, 5_000},
	{"diamond", diamondPrelude, 2_500},
}

func printGrowth(b *bench) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	printHeader("Ten times the source, on one core", "Shape", "n", "Step", "At n", "At 10n", "Time", "Bytes allocated")
	for _, shape := range shapes {
		smallCompile, smallLoad := ptccCompiler(shape.generate(shape.n))
		largeCompile, largeLoad := ptccCompiler(shape.generate(10 * shape.n))
		for _, step := range []struct {
			name         string
			small, large program
		}{{"compile", smallCompile, largeCompile}, {"load", smallLoad, largeLoad}} {
			small, err := costOf(b, step.small)
			if err != nil {
				return fmt.Errorf("%s %s: %w", step.name, shape.name, err)
			}
			large, err := costOf(b, step.large)
			if err != nil {
				return fmt.Errorf("%s %s: %w", step.name, shape.name, err)
			}
			printRow(shape.name, formatCount(shape.n), step.name, formatTime(small.time), formatTime(large.time),
				ratioOf(large.time, small.time).String(), ratioOf(large.allocated, small.allocated).String())
		}
	}
	return nil
}

// A cost is what one run of a program takes.
type cost struct {
	time      time.Duration
	allocated uint64
}

func costOf(b *bench, run program) (cost, error) {
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := run(); err != nil {
		return cost{}, err
	}
	runtime.ReadMemStats(&after)
	t, err := b.race([]contender{{ptccName, run}})
	return cost{t[ptccName], after.TotalAlloc - before.TotalAlloc}, err
}
