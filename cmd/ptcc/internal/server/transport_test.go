package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/server"
)

const (
	token = "0123456789abcdef0123456789abcdef"
	hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
)

func TestABadLineCostsOnlyItself(t *testing.T) {
	options := withCRM(t, false)
	options.Limits.RequestBytes = 100_000
	var out strings.Builder
	require.NoError(t, newServer(t, options).ServeStreams(strings.NewReader(strings.Join([]string{
		"\ufeff" + hello, "", "not JSON", "[]", strings.Repeat("x", 300_000),
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"lisp_eval","arguments":{"program":"(inc 9007199254740992)","output_schema":{}}}}`,
	}, "\r\n")), &out))
	assert.Equal(t, 5, strings.Count(out.String(), "\n"))
	for _, want := range []string{`"name":"ptc_lisp"`, `"code":-32700`, "not one JSON-RPC message", "over the limit", `"validated":9007199254740993`} {
		assert.Contains(t, out.String(), want)
	}
}

func TestAnAddressIsLoopbackUnlessThereIsAToken(t *testing.T) {
	for given, want := range map[string]string{"7332": "127.0.0.1:7332", ":7332": "127.0.0.1:7332", "[::1]:80": "[::1]:80"} {
		address, err := server.Address(given, "")
		require.NoError(t, err)
		assert.Equal(t, want, address.String())
	}
	for _, given := range []string{"0.0.0.0:7332", "[::]:7332"} {
		_, err := server.Address(given, "")
		assert.ErrorContains(t, err, "need a bearer token: set PTCC_HTTP_TOKEN")
		_, err = server.Address(given, "short")
		assert.ErrorContains(t, err, "at least 32 characters")
		_, err = server.Address(given, token)
		assert.NoError(t, err)
	}
	for _, given := range []string{"", "localhost", ":99999", "http://localhost:80"} {
		_, err := server.Address(given, "")
		assert.ErrorContains(t, err, "must be PORT, :PORT or HOST:PORT")
	}
}

func TestHTTPChecksEachRequest(t *testing.T) {
	for _, sessions := range []bool{false, true} {
		options := withCRM(t, sessions)
		options.Limits.RequestBytes = 1000
		root := listen(t, options, token)
		status := func(method, path, body, header, value string) int {
			request, err := http.NewRequest(method, root+path, strings.NewReader(body))
			require.NoError(t, err)
			request.Header = http.Header{
				"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + token},
			}
			if request.Header.Set(header, value); header == "Host" {
				request.Host = value
			}
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			return response.StatusCode
		}
		assert.Equal(t, 200, status("POST", "/mcp", hello, "Origin", root))
		assert.Equal(t, 403, status("POST", "/mcp", hello, "Origin", "http://other.example"))
		assert.Equal(t, 403, status("GET", "/mcp", "", "Origin", "null"))
		assert.Equal(t, 403, status("POST", "/mcp", hello, "Host", "other.example"))
		assert.Equal(t, 401, status("POST", "/mcp", hello, "Authorization", ""))
		assert.Equal(t, 401, status("POST", "/mcp", hello, "Authorization", "Bearer "+token+"0"))
		assert.Equal(t, 413, status("POST", "/mcp", hello+strings.Repeat(" ", 1000), "Origin", root))
		assert.Equal(t, 200, status("GET", "/health", "", "Authorization", ""))
	}
}

func TestOneClientCannotReachAnothersSession(t *testing.T) {
	url := listen(t, withCRM(t, true), "") + "/mcp"
	mine := connect(t, &mcp.StreamableClientTransport{Endpoint: url}, "").start()
	mine.eval("(def x 1)")
	theirs := session{connect(t, &mcp.StreamableClientTransport{Endpoint: url}, ""), mine.id}
	assert.Subset(t, theirs.call("lisp_session_list", nil), object{"count": 0.0, "sessions": []any{}})
	assert.Equal(t, "session_not_found", theirs.eval("x")["reason"])
	for _, verb := range []string{"inspect", "forget", "close"} {
		assert.Equal(t, "session_not_found", theirs.do(verb, object{})["reason"])
	}
	assert.Equal(t, "user=> 1", mine.eval("x")["result"])
}
