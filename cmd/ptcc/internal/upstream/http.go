package upstream

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const revisionHeader = "Mcp-Protocol-Version"

// A courier carries a session's HTTP requests: it adds the headers, bounds each body, and
// tells the exchange why a request failed.
type courier struct {
	server   *server
	revision atomic.Pointer[string]
}

func (s *server) overHTTP(client *mcp.Client) mcp.Transport {
	c := &courier{server: s}
	// Behind a tap, the SDK's connection is not told which revision was agreed.
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if agreed, ok := result.(*mcp.InitializeResult); ok && err == nil {
				c.revision.Store(&agreed.ProtocolVersion)
			}
			return result, err
		}
	})
	return &mcp.StreamableClientTransport{
		Endpoint: s.URL, DisableStandaloneSSE: true, MaxEventSize: -1,
		HTTPClient: &http.Client{Transport: c, CheckRedirect: sameOrigin},
	}
}

// sameOrigin keeps the headers, which hold credentials, from going to another host.
func sameOrigin(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0]; len(earlier) > 3 || next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme || next.Method != first.Method {
		refusal := failure(unavailable, "it redirects elsewhere; put the final address in the configuration")
		exchangeOf(next.Context()).failure.Store(refusal)
		return refusal
	}
	return nil
}

func (c *courier) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range c.server.Headers {
		request.Header.Set(name, value)
	}
	if revision := c.revision.Load(); revision != nil {
		request.Header.Set(revisionHeader, *revision)
	}
	outcome := exchangeOf(request.Context())
	response, err := c.server.network.RoundTrip(request)
	if err != nil {
		// The SDK's error would quote the URL, which may be the credential.
		outcome.failure.Store(failure(unavailable, "%v", err))
		return nil, err
	}
	switch status := response.StatusCode; status {
	case http.StatusUnauthorized, http.StatusForbidden:
		outcome.failure.Store(failure(authFailed, "it refused the credentials (HTTP %d)", status))
	case http.StatusTooManyRequests:
		outcome.failure.Store(failure(rateLimited, "it asks for fewer requests (HTTP %d)", status))
	}
	response.Body = &boundedBody{http.MaxBytesReader(nil, response.Body, int64(c.server.frameBytes())), c.server, outcome}
	return response, nil
}

type boundedBody struct {
	io.ReadCloser
	server  *server
	outcome *exchange
}

func (b *boundedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if _, exceeded := errors.AsType[*http.MaxBytesError](err); exceeded {
		b.outcome.failure.Store(b.server.tooLarge())
	}
	return n, err
}
