package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A server is one entry of the configuration, through all its restarts.
type server struct {
	serverConfig
	Options
	secrets *scrubber
	output  *output
	network *http.Transport

	life    context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup // its connections

	mu     sync.Mutex
	latest *connection
}

// A connection is one process, or one session over HTTP.
type connection struct {
	ready   chan struct{} // closed once session or failure is set
	session *mcp.ClientSession
	failure error

	life context.Context
	end  context.CancelCauseFunc
	gone chan struct{} // closed once nothing is left of it

	// Under the server's mutex:
	users   int
	retired bool // it takes no new calls, and ends with the last that it has
}

// errStopped ends a connection in good order: its process gets time to leave by itself.
var errStopped = errors.New("ptcc is shutting down")

var errRetired = errors.New("it stopped answering")

// idleTimeout is below the five seconds after which common servers close an idle socket.
// A call that met such a close could not be sent again.
const idleTimeout = 4 * time.Second

func newServer(config serverConfig, options Options, secrets *scrubber) *server {
	options.Log = options.Log.With("server", config.name)
	s := &server{serverConfig: config, Options: options, secrets: secrets, output: &output{log: options.Log, secrets: secrets}}
	s.network = &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 64, IdleConnTimeout: idleTimeout}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

func (s *server) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end(errStopped)
}

// use runs request on the connection, which it first opens if there is none. If request
// reports that the connection is broken, the next use gets a new one.
func (s *server) use(ctx context.Context, request func(*mcp.ClientSession) (broken bool, err error)) error {
	c, err := s.acquire()
	if err != nil {
		return err
	}
	broken := false
	defer func() { s.release(c, broken) }()
	select {
	case <-c.ready:
	case <-ctx.Done():
		return ctx.Err() // a slow start goes on, for the next call
	}
	if c.failure != nil {
		return c.failure
	}
	broken, err = request(c.session)
	return err
}

func (s *server) acquire() (*connection, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, errStopped
	}
	if previous := s.latest; previous == nil || previous.retired || previous.life.Err() != nil {
		c := &connection{ready: make(chan struct{}), gone: make(chan struct{})}
		c.life, c.end = context.WithCancelCause(s.life)
		s.latest = c
		s.running.Go(func() { s.run(c, previous) })
	}
	s.latest.users++
	return s.latest, nil
}

// release lets other callers finish before a broken connection ends: one slow tool must
// not fail the calls of other sessions.
func (s *server) release(c *connection, broken bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.users--
	if c.retired = c.retired || broken; c.retired && c.users == 0 {
		c.end(errRetired)
	}
}

// run is the whole life of a connection.
func (s *server) run(c, previous *connection) {
	defer close(c.gone)
	if previous != nil {
		s.Log.Warn("restarting an MCP server")
		if previous.life.Err() != nil {
			<-previous.gone // it may hold a lock or a port
		}
	}
	if c.session, c.failure = s.connect(c); c.failure != nil {
		c.end(c.failure)
		close(c.ready)
		return
	}
	close(c.ready)
	<-c.life.Done()
	_ = c.session.Close() // nothing is left to do about a failure
}

// handshakeRevision is tried first. Later revisions open with a request that older servers
// do not expect, and some of them then exit or fall silent.
const handshakeRevision = "2025-11-25"

func (s *server) connect(c *connection) (*mcp.ClientSession, error) {
	ctx, cancel := context.WithTimeout(c.life, s.StartTimeout)
	defer cancel()
	ctx, outcome := newExchange(ctx)
	session, err := s.handshake(ctx, c, handshakeRevision)
	if err != nil && ctx.Err() == nil && (s.URL != "" || outcome.answer.Load() != nil) {
		if session, again := s.handshake(ctx, c, ""); again == nil {
			return session, nil
		}
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("it did not finish the handshake within %v", s.StartTimeout)
	}
	return session, err
}

func (s *server) handshake(ctx context.Context, c *connection, revision string) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "ptcc", Version: s.Version}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}, // it would send calls again
	})
	link := &tap{waiting: map[jsonrpc.ID]*exchange{}}
	if s.URL != "" {
		link.transport = s.overHTTP(client)
	} else {
		link.transport = &child{server: s, life: c.life}
	}
	session, err := client.Connect(ctx, link, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return nil, exchangeOf(ctx).explain(err)
	}
	link.onEnd(c.end)
	return session, nil
}

// frameBytes bounds one message. It is above the limit on a response, so that a long list of
// tools fits, and a result that is merely large fails its own call and no other.
func (s *server) frameBytes() int { return max(2*s.ResponseBytes, 8<<20) }
