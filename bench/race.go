package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"time"
)

const (
	// minSample is how long one sample lasts at least; quicker programs are repeated.
	minSample = 2 * time.Millisecond
	// samplesPerTurn lets a contender bring its data back into the processor's caches.
	samplesPerTurn = 12
	// maxTurn ends a slow contender's turn early: its data never fitted in the caches.
	maxTurn = 100 * time.Millisecond
	// lingeringTurn is long enough for the timed work to outweigh its preparation in a profile.
	lingeringTurn = time.Second
	// steadySample spans many garbage collections of a program that takes a millisecond.
	steadySample = 250 * time.Millisecond
)

type contender struct {
	name string
	run  program
}

// timings holds each contender's time for one run, by name.
type timings map[string]time.Duration

// A referee decides how long races last.
type referee struct {
	rounds int
	linger bool
}

// race samples the contenders in turn, so that they share the machine's noise,
// and returns the fastest sample of each.
func (r referee) race(contenders []contender) (timings, error) {
	fastest := timings{}
	for range r.rounds {
		for _, c := range contenders {
			if fastest.outclassed(c.name) {
				continue
			}
			start := time.Now()
			for samples := 0; samples == 0 || !r.turnIsOver(samples, time.Since(start)); samples++ {
				took, err := c.run.sample(minSample)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", c.name, err)
				}
				fastest.note(c.name, took)
			}
		}
	}
	return fastest, nil
}

// steadyRace is race for programs that allocate much. The fastest of many short samples
// would be one that no collection fell in, so each sample here is long and pays its share.
func (r referee) steadyRace(contenders []contender) (timings, error) {
	span, fastest := steadySample, timings{}
	if r.linger {
		span = lingeringTurn
	}
	for range r.rounds {
		for _, c := range contenders {
			runtime.GC()
			// One untimed run leaves the garbage that the last timed one will not pay for.
			if _, err := c.run(); err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			took, err := c.run.sample(span)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			fastest.note(c.name, took)
		}
	}
	return fastest, nil
}

func (t timings) note(name string, took time.Duration) {
	if best, ok := t[name]; !ok || took < best {
		t[name] = took
	}
}

func (r referee) turnIsOver(samples int, elapsed time.Duration) bool {
	if r.linger {
		return elapsed >= lingeringTurn
	}
	return samples >= samplesPerTurn || elapsed >= maxTurn
}

// checkedRace races contenders that must first agree on their result.
func (r referee) checkedRace(contenders []contender) (timings, error) {
	if err := checkAgreement(contenders); err != nil {
		return nil, err
	}
	return r.race(contenders)
}

// sample repeats the program for at least span and returns the mean time of a run.
func (p program) sample(span time.Duration) (time.Duration, error) {
	start := time.Now()
	// Batches keep the clock's own cost out of programs that take a microsecond.
	for runs, batch := 0, 1; ; batch = 1 + runs/8 {
		for range batch {
			if _, err := p(); err != nil {
				return 0, err
			}
		}
		runs += batch
		if elapsed := time.Since(start); elapsed >= span {
			return elapsed / time.Duration(runs), nil
		}
	}
}

// checkAgreement runs each contender once and fails unless all give the same JSON value.
func checkAgreement(contenders []contender) error {
	var agreed any
	for i, c := range contenders {
		got, err := c.run.result()
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		if i > 0 && !reflect.DeepEqual(got, agreed) {
			return fmt.Errorf("%s gives %v but %s gives %v", c.name, got, contenders[0].name, agreed)
		}
		agreed = got
	}
	return nil
}

// result runs the program once and returns its result as a decoded JSON value.
func (p program) result() (any, error) {
	export, err := p()
	if err != nil {
		return nil, err
	}
	text, err := export()
	if err != nil {
		return nil, err
	}
	var value any
	err = json.Unmarshal(text, &value)
	return value, err
}

// fastestRival returns the winner among the rivals, or zeros when none took part.
func (t timings) fastestRival() (name string, best time.Duration) {
	for _, r := range rivals {
		if took, ok := t[r.name]; ok && (best == 0 || took < best) {
			name, best = r.name, took
		}
	}
	return name, best
}

// outclassed reports whether name is a slow rival, too far behind to be worth another turn.
func (t timings) outclassed(name string) bool {
	_, best := t.fastestRival()
	isRival := slices.ContainsFunc(rivals, func(r rival) bool { return r.name == name })
	return isRival && t[name] > max(maxTurn, 2*best)
}
