package main

import "github.com/ptcc-dev/ptcc/lisp"

func printStartup(b *bench) error {
	contenders := startupContenders(b)
	for _, copies := range []int{smallCopies, hugeCopies} {
		source := realPrelude(copies)
		prelude, err := loadPrelude(source)
		if err != nil {
			return err
		}
		contenders = append(contenders, contender{
			"ptcc with a prelude of " + formatSize(len(source)),
			ptccColdStart(lisp.Config{Prelude: prelude, AllowMissingTools: true}, workloadSource(startupWorkload, ptccFile)),
		})
	}
	t, err := b.checkedRace(contenders)
	if err != nil {
		return err
	}
	_, best := t.fastestRival()
	printHeader("A fresh session and a trivial program", "Engine", "Time", "Fastest rival ÷ this")
	for _, c := range contenders {
		printRow(c.name, formatTime(t[c.name]), ratioOf(best, t[c.name]).String())
	}
	return nil
}

func startupContenders(b *bench) []contender {
	var all []contender
	for _, r := range b.rivals() {
		all = append(all, contender{r.name, r.coldStart(workloadSource(startupWorkload, r.file))})
	}
	return append(all, contender{ptccName, ptccColdStart(lisp.Config{}, workloadSource(startupWorkload, ptccFile))})
}
