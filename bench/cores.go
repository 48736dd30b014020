package main

import (
	"errors"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/ptcc-dev/ptcc/lisp"
)

// throughputSpan covers many garbage collections, which are what sessions share.
const throughputSpan = time.Second

func printCores(b *bench) error {
	in, err := newInput(b.middleRows())
	if err != nil {
		return err
	}
	passes := make([]program, 2)
	for i := range passes {
		session, err := newSession(lisp.Config{Data: in.asJSON()})
		if err != nil {
			return err
		}
		passes[i] = passOver(session, b.workloads)
	}
	setups := []struct{ sessions, cores int }{{1, 1}, {1, 2}, {2, 2}}
	best := make([]float64, len(setups))
	for range b.rounds {
		for i, s := range setups {
			rate, err := throughput(passes[:s.sessions], s.cores)
			if err != nil {
				return err
			}
			best[i] = max(best[i], rate)
		}
	}
	printHeader("Separate sessions at "+formatCount(b.middleRows())+" rows, garbage collection included",
		"Sessions", "Cores", "Programs a second", "Against one core")
	for i, s := range setups {
		printRow(strconv.Itoa(s.sessions), strconv.Itoa(s.cores),
			formatCount(int(best[i]*float64(len(b.workloads)))), ratio(best[i]/best[0]).String())
	}
	return nil
}

// passOver returns a program that runs each of the workloads once.
func passOver(session *lisp.Session, workloads []string) program {
	var programs []program
	for _, name := range workloads {
		programs = append(programs, ptccProgram(session, workloadSource(name, ptccFile)))
	}
	return func() (exporter, error) {
		for _, run := range programs {
			if _, err := run(); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
}

// throughput repeats the programs side by side and returns their total runs a second.
func throughput(programs []program, cores int) (float64, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	runtime.GC()
	times, errs := make([]time.Duration, len(programs)), make([]error, len(programs))
	var group sync.WaitGroup
	for i, run := range programs {
		group.Go(func() { times[i], errs[i] = run.sample(throughputSpan) })
	}
	group.Wait()
	rate := 0.0
	for _, took := range times {
		rate += 1 / took.Seconds()
	}
	return rate, errors.Join(errs...)
}
