package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/terminal"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/wire"
)

// drainWait is how long calls in progress may take once their client, or the server, is leaving.
const drainWait = 2 * time.Second

// ServeStreams serves one client, until its input ends or the server's context does.
func (s *Server) ServeStreams(in io.Reader, out io.Writer) error {
	limit := s.options.Limits.RequestBytes
	session, err := s.protocol.Connect(s.life, &streams{reader: wire.NewReader(in, limit), writer: wire.NewWriter(out), limit: limit}, nil)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-s.life.Done():
		return nil // a read from a terminal or a pipe cannot be interrupted
	}
}

// streams is the transport to one client, and the connection. A bad line gets an error
// and costs nothing else, and calls that were read before the input ended get their answers.
type streams struct {
	reader  *wire.Reader
	writer  *wire.Writer
	limit   int
	pending atomic.Int64
}

func (c *streams) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *streams) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, err := c.reader.Line()
		switch {
		case errors.Is(err, wire.ErrTooLong):
			err = c.reject(jsonrpc.CodeInvalidRequest, "the message is over the limit of "+terminal.Size(c.limit))
		case err != nil:
			for deadline := time.Now().Add(drainWait); c.pending.Load() > 0 && time.Now().Before(deadline); {
				time.Sleep(time.Millisecond)
			}
		case len(line) > 0:
			message, fault := jsonrpc.DecodeMessage(line)
			if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
				c.pending.Add(1)
			}
			if fault == nil {
				return message, nil
			} else if json.Valid(line) {
				err = c.reject(jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC message, or nests deeper than 1,000")
			} else {
				err = c.reject(jsonrpc.CodeParseError, "the line is not JSON")
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// reject answers a line whose id is not known.
func (c *streams) reject(code int, message string) error {
	return c.writer.Line(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, message))
}

func (c *streams) Write(_ context.Context, message jsonrpc.Message) error {
	if _, answers := message.(*jsonrpc.Response); answers {
		defer c.pending.Add(-1)
	}
	return c.writer.Message(message)
}

func (c *streams) Close() error { return nil }

func (c *streams) SessionID() string { return "" }
