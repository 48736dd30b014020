package main

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/ptcc-dev/ptcc/lisp"
)

func printConversion(b *bench) error {
	printHeader("JSON into values", "Rows", "JSON", "Fastest rival", "Its time", ptccName, nativeName, "Rival ÷ ptcc",
		"ptcc, "+toolJSONRoute, "ptcc, "+toolMapsRoute)
	for _, rows := range b.rows {
		in, err := newInput(rows)
		if err != nil {
			return err
		}
		contenders, err := converters(b, in)
		if err != nil {
			return err
		}
		t, err := b.race(contenders)
		if err != nil {
			return fmt.Errorf("%d rows: %w", rows, err)
		}
		winner, best := t.fastestRival()
		printRow(formatCount(rows), formatSize(len(in.text)), cmp.Or(winner, absent), formatTime(best),
			formatTime(t[ptccName]), formatTime(t[nativeName]), ratioOf(best, t[ptccName]).String(),
			formatTime(t[toolJSONRoute]), formatTime(t[toolMapsRoute]))
	}
	return nil
}

// converters returns programs that each turn the input into an engine's own values.
func converters(b *bench, in *input) ([]contender, error) {
	asJSON := in.asJSON()
	asGoMaps, err := in.asGoMaps()
	if err != nil {
		return nil, err
	}
	sessionOnly := func(_ *lisp.Session, err error) (exporter, error) { return nil, err }
	all := []contender{
		{ptccName, func() (exporter, error) { return sessionOnly(newSession(lisp.Config{Data: asJSON})) }},
		{toolJSONRoute, func() (exporter, error) { return sessionOnly(newFetchedSession(asJSON)) }},
		{toolMapsRoute, func() (exporter, error) { return sessionOnly(newFetchedSession(asGoMaps)) }},
	}
	for _, r := range b.rivals() {
		all = append(all, contender{r.name, func() (exporter, error) { return nil, r.start().load(in.text) }})
	}
	if !b.alone {
		text := []byte(in.text)
		all = append(all, contender{nativeName, func() (exporter, error) { return nil, json.Unmarshal(text, new(dataset)) }})
	}
	return all, nil
}
