package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/ptcc-dev/ptcc/lisp"
)

func printWorkloads(b *bench) error {
	for _, rows := range b.rows {
		if err := printWorkloadsAt(b, rows); err != nil {
			return fmt.Errorf("%d rows: %w", rows, err)
		}
	}
	return nil
}

func printWorkloadsAt(b *bench, rows int) error {
	l, err := newLineup(b, rows)
	if err != nil {
		return err
	}
	runtime.GC()
	printHeader("Workloads at "+formatCount(rows)+" rows",
		"Workload", "Fastest rival", "Its time", ptccName, nativeName, "Rival ÷ ptcc")
	var ratios []ratio
	for _, name := range b.workloads {
		contenders, err := l.contenders(name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		t, err := b.checkedRace(contenders)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		winner, best := t.fastestRival()
		lead := ratioOf(best, t[ptccName])
		ratios = append(ratios, lead)
		printRow(name, cmp.Or(winner, absent), formatTime(best), formatTime(t[ptccName]), formatTime(t[nativeName]), lead.String())
	}
	printRow("**Geometric mean**", "", "", "", "", "**"+geometricMean(ratios).String()+"**")
	return nil
}

// A lineup is the engines that take part, each holding the same data in its own form.
type lineup struct {
	session *lisp.Session
	engines map[string]engine
	typed   *dataset // nil when plain Go is left out
}

func newLineup(b *bench, rows int) (*lineup, error) {
	in, err := newInput(rows)
	if err != nil {
		return nil, err
	}
	l := &lineup{engines: map[string]engine{}}
	if !b.alone {
		l.typed = &in.typed
	}
	for _, r := range b.rivals() {
		l.engines[r.name] = r.start()
		if err := l.engines[r.name].load(in.text); err != nil {
			return nil, fmt.Errorf("%s: %w", r.name, err)
		}
	}
	l.session, err = newSession(lisp.Config{Data: in.asJSON()})
	return l, err
}

// contenders prepares a workload for each engine that has a program for it.
func (l *lineup) contenders(name string) ([]contender, error) {
	var all []contender
	for _, r := range rivals {
		e, source := l.engines[r.name], workloadSource(name, r.file)
		if e == nil || source == "" {
			continue
		}
		run, err := e.compile(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.name, err)
		}
		all = append(all, contender{r.name, run})
	}
	if fn := native[name]; fn != nil && l.typed != nil {
		all = append(all, contender{nativeName, func() (exporter, error) {
			result := fn(l.typed)
			return func() ([]byte, error) { return json.Marshal(result) }, nil
		}})
	}
	return append(all, contender{ptccName, ptccProgram(l.session, workloadSource(name, ptccFile))}), nil
}
