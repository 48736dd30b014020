// Package eval links the resolved tree to Go closures and runs them within limits.
//
// Linking makes all the decisions that artifacts must not depend on: which slot holds a
// local, which calls get a specialised closure, and where a value is read for the last
// time, so that the collection in it can be edited in place. Linked code holds no state of
// a session, apart from a program's own bindings, and a prelude's is shared by all.
//
// A Machine is one session. Its threads take turns under one lock, which is let go only
// to wait for a tool. So pmap overlaps tool calls, nothing else in a session needs
// synchronising, and the time limit is simply how long the lock was held.
//
// It is not part of the supported API.
package eval

import (
	"context"
	"sync"
	"time"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A Host answers what reaches outside the language.
type Host interface {
	// CallTool calls tool/name. It blocks only inside t.Wait.
	CallTool(t *Thread, name string, args []value.Value) value.Value
	// Discover answers a discovery form.
	Discover(c *value.Context, form string, args []value.Value) value.Value
	// ReadData answers read-string.
	ReadData(c *value.Context, text string) value.Value
	// Data returns data/NAME, given NAME as a keyword.
	Data(c *value.Context, name value.Value) value.Value
}

// Limits are those of the sandbox that the evaluator itself keeps.
type Limits struct {
	Timeout     time.Duration
	Memory      int64
	PrintLength int
}

// DefaultLimits hold for constants, and for sessions that set no others.
var DefaultLimits = Limits{Timeout: time.Second, Memory: 64 << 20, PrintLength: 2000}

// A Machine holds a session's bindings and runs its programs, one at a time.
type Machine struct {
	budget  value.Budget
	host    Host // nil while constants are evaluated
	library *Library
	limits  Limits

	Variables
	constants   map[int]*constant
	initialised []int // the constants that the current run has made
	run
	// plain turns off every fast path, so that tests can show that none is observable.
	plain bool
}

// A run is the state that lasts for one program.
type run struct {
	lock    sync.Mutex
	clock   clock
	ctx     context.Context
	cancel  context.CancelFunc // set once a tool needs the context
	program *unit
	main    *Thread
	ending  *ending
	output  output
	// retained is memory that the host keeps for this run's report.
	retained int
	onCall   func(ref string)
	workers
}

// Init readies a zero Machine. The library may be nil.
func (m *Machine) Init(host Host, library *Library, limits Limits) {
	m.host, m.library, m.limits = host, library, limits
	m.budget.Init(limits.Memory, m.countRoots)
}

// An Outcome is what a run came to.
type Outcome struct {
	Value  value.Value // the result, or the argument of fail
	Fault  *Fault
	Prints []string
	Time   time.Duration // spent evaluating
}

// A Program is linked code for one Machine.
type Program struct {
	unit *unit
	body clause
	last *site // of the form that gives the result
}

// Link readies a program. It keeps nothing of the tree, or of the text that that was read from.
func (m *Machine) Link(d *ir.Definition) Program {
	m.budget.Allocated(linkedBytes(&d.Body))
	l := newLinker(d, &m.Variables, m.plain)
	return l.topLevel(&d.Body)
}

// Run runs a program. Its definitions stand until Commit or Rollback.
// OnCall, if not nil, is told each prelude function that is named.
func (m *Machine) Run(ctx context.Context, p Program, onCall func(ref string)) Outcome {
	m.program, m.onCall = p.unit, onCall
	return m.execute(ctx, func(t *Thread) value.Value {
		result := t.runBody(&p.body, callback)
		t.base.site = p.last
		return result
	})
}

// Commit keeps what the last run has bound and remembered, and makes result *1.
func (m *Machine) Commit(result value.Value) {
	m.commit(result)
	m.budget.Commit()
	m.initialised = nil
}

// Rollback undoes the last run, unless it was committed.
func (m *Machine) Rollback() {
	m.rollback()
	m.budget.Rollback()
	for _, index := range m.initialised {
		delete(m.constants, index)
	}
	m.initialised = nil
}

func (m *Machine) execute(ctx context.Context, body func(*Thread) value.Value) Outcome {
	m.ctx, m.output.limit = ctx, m.limits.PrintLength
	m.clock.start(ctx, &m.budget, m.limits.Timeout)
	m.main = m.newThread()
	m.acquire()
	m.main.guard(func() { m.main.Finish(body(m.main), false) })
	m.release()
	m.running.Wait()
	m.main.close()
	for _, t := range m.threads {
		t.close()
	}

	outcome := Outcome{m.ending.value, m.ending.fault, m.output.lines(), m.clock.stop()}
	if m.cancel != nil {
		m.cancel()
	}
	m.budget.EndRun()
	m.run = run{}
	return outcome
}

func (m *Machine) acquire() {
	m.lock.Lock()
	m.clock.resume()
}

func (m *Machine) release() {
	m.clock.pause()
	m.lock.Unlock()
}

func (m *Machine) countRoots(census *value.Census) {
	m.count(census)
	for _, c := range m.constants {
		census.Add(c.value)
	}
	census.AddBytes(m.retained)
	m.main.count(census)
	for _, t := range m.threads {
		t.count(census)
	}
}

// Bytes returns the memory that v keeps alive. It must not be called during a run.
func (m *Machine) Bytes(v value.Value) int64 {
	return m.budget.Measure(func(census *value.Census) { census.Add(v) })
}

// requireHost fails in a constant, which must be the same on every compile.
func (m *Machine) requireHost(action string) Host {
	if m.host == nil {
		panic(diag.Errorf(diag.ConstantFailed, "a constant cannot %s", action).
			Hintf("make it a function with defn, so that it runs when it is called"))
	}
	return m.host
}
