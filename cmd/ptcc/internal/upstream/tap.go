package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ptcc-dev/ptcc/lisp"
)

// An exchange receives what the SDK does not pass on about a request: the answer as it was
// sent, or the reason why the transport failed. It travels in the request's context.
type exchange struct {
	answer  atomic.Pointer[jsonrpc.Response]
	failure atomic.Pointer[lisp.ToolFailure]
	opaque  bool // the SDK need not decode the result
}

type exchangeKey struct{}

func newExchange(ctx context.Context) (context.Context, *exchange) {
	e := &exchange{}
	return context.WithValue(ctx, exchangeKey{}, e), e
}

// exchangeOf returns the context's exchange, or one that nobody reads.
func exchangeOf(ctx context.Context) *exchange {
	if e, found := ctx.Value(exchangeKey{}).(*exchange); found {
		return e
	}
	return &exchange{}
}

// explain prefers the transport's own account of a failure to the SDK's.
func (e *exchange) explain(err error) error {
	if failure := e.failure.Load(); failure != nil {
		return failure
	}
	if failure, ok := errors.AsType[*lisp.ToolFailure](err); ok {
		return failure
	}
	return err
}

// A tap is a transport, and its connection, that hands each answer to its exchange. The SDK
// alone would read numbers as float64.
type tap struct {
	mcp.Connection
	transport mcp.Transport

	mu      sync.Mutex
	waiting map[jsonrpc.ID]*exchange
	ended   error
	notify  func(error)
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

// onEnd has notify called when the connection fails, before any caller hears of it.
func (t *tap) onEnd(notify func(error)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.notify = notify; t.ended != nil {
		notify(t.ended)
	}
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.mu.Lock()
		t.waiting[request.ID] = exchangeOf(ctx)
		t.mu.Unlock()
		context.AfterFunc(ctx, func() { t.take(request.ID) })
	}
	return t.Connection.Write(ctx, message)
}

func (t *tap) take(id jsonrpc.ID) *exchange {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.waiting[id]
	delete(t.waiting, id)
	return e
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := t.Connection.Read(ctx)
		if err != nil {
			t.end(err)
			return nil, err
		}
		switch message := message.(type) {
		case *jsonrpc.Request:
			if !message.IsCall() {
				continue // no notification is of use, and the SDK would queue them without bound
			}
		case *jsonrpc.Response:
			if e := t.take(message.ID); e != nil {
				if e.answer.Store(message); e.opaque && message.Error == nil {
					return &jsonrpc.Response{ID: message.ID, Result: json.RawMessage("{}")}, nil
				}
			}
		}
		return message, nil
	}
}

func (t *tap) end(cause error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended = cause; t.notify != nil {
		t.notify(cause)
	}
}
