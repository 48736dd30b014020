package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const nativeName = "Plain Go"

type object = map[string]any

// native holds some of the workloads in plain typed Go with the standard library.
var native = map[string]func(*dataset) any{
	"fib":          func(*dataset) any { return fib(24) },
	"filter-sum":   filterSum,
	"frequencies":  frequencies,
	"group-by":     groupBy,
	"join":         join,
	"json-lines":   jsonLines,
	"nested-for":   nestedFor,
	"reduce-assoc": reduceAssoc,
	"regex":        regex,
	"sort-take":    sortTake,
	"strings":      slugs,
}

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func filterSum(d *dataset) any {
	total := 0
	for i := range d.Orders {
		if o := &d.Orders[i]; o.Status == "paid" && o.Qty > 1 {
			total += o.Amount * o.Qty
		}
	}
	return total
}

func frequencies(d *dataset) any {
	counts, seen := map[string]int{}, map[string]bool{}
	for i := range d.Orders {
		counts[d.Orders[i].Status]++
		seen[d.Orders[i].CustomerID] = true
	}
	return object{"statuses": counts, "customers": len(seen)}
}

func groupBy(d *dataset) any {
	groups := map[string][]*order{}
	for i := range d.Orders {
		o := &d.Orders[i]
		groups[o.Region] = append(groups[o.Region], o)
	}
	var out []object
	for _, region := range slices.Sorted(maps.Keys(groups)) {
		total, largest := 0, 0
		for _, o := range groups[region] {
			total += o.Amount
			largest = max(largest, o.Amount)
		}
		out = append(out, object{"region": region, "count": len(groups[region]), "total": total, "largest": largest})
	}
	return out
}

func join(d *dataset) any {
	type row struct {
		id, amount int
		name, tier string
	}
	index := make(map[string]*customer, len(d.Customers))
	for i := range d.Customers {
		index[d.Customers[i].ID] = &d.Customers[i]
	}
	rows := make([]row, len(d.Orders))
	for i := range d.Orders {
		o := &d.Orders[i]
		c := index[o.CustomerID]
		rows[i] = row{o.ID, o.Amount, c.Name, c.Tier}
	}
	gold := slices.DeleteFunc(rows, func(r row) bool { return r.tier != "gold" })
	total := 0
	for _, r := range gold {
		total += r.amount
	}
	return object{"count": len(gold), "total": total, "first": gold[0].name}
}

func jsonLines(d *dataset) any {
	counts, ms := map[string]int{}, 0
	for line := range strings.Lines(d.Events) {
		var e event
		if json.Unmarshal([]byte(line), &e) == nil && e.Level == "error" {
			counts[e.Service]++
			ms += e.MS
		}
	}
	return object{"services": counts, "ms": ms}
}

func nestedFor(d *dataset) any {
	type line struct {
		Order int    `json:"order"`
		SKU   string `json:"sku"`
		Value int    `json:"value"`
	}
	lines := make([]line, 0, len(d.Orders))
	for i := range d.Orders {
		for _, it := range d.Orders[i].Items {
			if it.Qty > 1 {
				lines = append(lines, line{d.Orders[i].ID, it.SKU, it.Qty * it.Price})
			}
		}
	}
	total := 0
	for _, l := range lines {
		total += l.Value
	}
	return object{"count": len(lines), "total": total, "last": lines[len(lines)-1]}
}

func reduceAssoc(d *dataset) any {
	type figures struct {
		Total int `json:"total"`
		Count int `json:"count"`
		Last  int `json:"last"`
	}
	stats := map[string]*figures{}
	for i := range d.Orders {
		o := &d.Orders[i]
		s := stats[o.CustomerID]
		if s == nil {
			s = new(figures)
			stats[o.CustomerID] = s
		}
		s.Total += o.Amount
		s.Count++
		s.Last = o.ID
	}
	largest := 0
	for _, s := range stats {
		largest = max(largest, s.Total)
	}
	return object{"customers": len(stats), "largest": largest, "sample": stats[d.Orders[0].CustomerID]}
}

var logPattern = regexp.MustCompile(`status=(\d+) took=(\d+)ms`)

func regex(d *dataset) any {
	count, total := 0, 0
	for i := range d.Orders {
		m := logPattern.FindStringSubmatch(d.Orders[i].Log)
		if m == nil {
			continue
		}
		if status, _ := strconv.Atoi(m[1]); status >= 500 {
			took, _ := strconv.Atoi(m[2])
			count++
			total += took
		}
	}
	return object{"count": count, "total": total}
}

func sortTake(d *dataset) any {
	ranked := make([]*order, len(d.Orders))
	for i := range d.Orders {
		ranked[i] = &d.Orders[i]
	}
	slices.SortFunc(ranked, func(a, b *order) int { return cmp.Compare(b.Amount, a.Amount) })
	var out []object
	for _, o := range ranked[:10] {
		out = append(out, object{"id": o.ID, "amount": o.Amount})
	}
	return out
}

func slugs(d *dataset) any {
	all := make([]string, len(d.Orders))
	var parts []string
	for i := range d.Orders {
		parts = parts[:0]
		for word := range strings.SplitSeq(d.Orders[i].Title, " ") {
			if len(word) > 3 {
				parts = append(parts, strings.ToUpper(word))
			}
		}
		all[i] = strings.Join(parts, "-")
	}
	length, urgent := 0, 0
	for _, slug := range all {
		length += len(slug)
		if strings.HasPrefix(slug, "URGENT") {
			urgent++
		}
	}
	return object{"length": length, "urgent": urgent, "last": all[len(all)-1]}
}
