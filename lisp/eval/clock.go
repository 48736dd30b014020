package eval

import (
	"context"
	"sync"
	"time"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A clock stops a run that is out of time or cancelled. It raises a flag, which every call,
// loop and allocation tests, so a limit holds however long each step of a builtin takes.
type clock struct {
	alarm   *alarm
	timer   *time.Timer
	unwatch func() bool
	since   time.Time
	used    time.Duration
}

// An alarm belongs to one run, so that one which goes off late cannot stop the next.
type alarm struct {
	lock   sync.Mutex
	budget *value.Budget
	limit  time.Duration
}

func (a *alarm) raise(reason *diag.Diagnostic) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if a.budget != nil {
		a.budget.Stop(reason)
	}
}

func (a *alarm) timeout() {
	a.raise(diag.Errorf(diag.Timeout, "the program ran for more than %v", a.limit).
		Hintf("check that each loop ends; filter early, and look things up in a map or a set instead of searching a vector"))
}

// Cancellation is the fault of a run whose context has ended.
func Cancellation(ctx context.Context) *diag.Diagnostic {
	return diag.Errorf(diag.Cancelled, "the run was cancelled: %v", context.Cause(ctx))
}

func (c *clock) start(ctx context.Context, budget *value.Budget, limit time.Duration) {
	a := &alarm{budget: budget, limit: limit}
	c.alarm = a
	budget.Stop(nil)
	if ctx.Err() != nil {
		a.raise(Cancellation(ctx))
	} else if ctx.Done() != nil {
		c.unwatch = context.AfterFunc(ctx, func() { a.raise(Cancellation(ctx)) })
	}
}

func (c *clock) resume() {
	c.since = time.Now()
	switch left := c.alarm.limit - c.used; {
	case left <= 0:
		c.alarm.timeout()
	case c.timer == nil:
		c.timer = time.AfterFunc(left, c.alarm.timeout)
	default:
		c.timer.Reset(left)
	}
}

func (c *clock) pause() {
	if c.timer != nil {
		c.timer.Stop()
	}
	c.used += time.Since(c.since)
}

// stop returns the time used.
func (c *clock) stop() time.Duration {
	if c.unwatch != nil {
		c.unwatch()
	}
	c.alarm.lock.Lock()
	defer c.alarm.lock.Unlock()
	c.alarm.budget = nil
	return c.used
}
