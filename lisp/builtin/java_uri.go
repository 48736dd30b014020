package builtin

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

// An address is only text to take apart: nothing here resolves or opens one.
var javaAddresses = family{"URIs and URLs", inNone, []entry{
	{usage: "(URI. s)", fn: newURI, doc: "The parts of an address, for .getHost and its like, which decode %20 and the other escapes."},
	{usage: "(URI/create s)", fn: newURI, doc: "The same as URI.."},
	{usage: "(URL. s)", doc: "As URI., but its parts keep their escapes. It cannot be opened.",
		fn: func(c *context, args []val) val { return newAddress(c, "URL", args[0]) }},
	{usage: "(.getScheme address)", fn: addressScheme, doc: `The scheme, such as "https", or nil.`},
	{usage: "(.getProtocol address)", fn: addressScheme, doc: "The same as .getScheme."},
	{usage: "(.getHost address)", doc: "The host, or nil.",
		fn: func(c *context, args []val) val {
			_, parts := addressArg(args[0])
			return textOrNil(c, strings.TrimSuffix(parts.Host, ":"+parts.Port()))
		}},
	{usage: "(.getAuthority address)", doc: "The user, the host and the port together, or nil.",
		fn: func(c *context, args []val) val {
			a, parts := addressArg(args[0])
			if parts.User != nil {
				return ownString(c, a.shown(parts.User.String())+"@"+parts.Host)
			}
			return textOrNil(c, parts.Host)
		}},
	{usage: "(.getUserInfo address)", doc: "What stands before the @, or nil.",
		fn: func(c *context, args []val) val {
			a, parts := addressArg(args[0])
			return textOrNil(c, a.shown(parts.User.String()))
		}},
	{usage: "(.resolve address reference)", fn: resolveAddress, doc: `The URI that a link such as "../b" stands for on the page at address.`},
	{usage: "(.getPort address)", doc: "The port, or -1.",
		fn: func(_ *context, args []val) val {
			_, parts := addressArg(args[0])
			port, err := strconv.Atoi(parts.Port())
			if err != nil {
				port = -1
			}
			return value.Int(port)
		}},
	{usage: "(.getPath address)", doc: "The path, which may be empty.",
		fn: func(c *context, args []val) val {
			a, parts := addressArg(args[0])
			return ownString(c, a.shown(parts.EscapedPath()))
		}},
	{usage: "(.getQuery address)", doc: "What follows the ?, or nil.",
		fn: func(c *context, args []val) val {
			a, parts := addressArg(args[0])
			return textOrNil(c, a.shown(parts.RawQuery))
		}},
	{usage: "(.getRawQuery address)", doc: "As .getQuery, with its escapes.",
		fn: func(c *context, args []val) val {
			_, parts := addressArg(args[0])
			return textOrNil(c, parts.RawQuery)
		}},
	{usage: "(.getFragment address)", doc: "What follows the #, or nil.",
		fn: func(c *context, args []val) val {
			a, parts := addressArg(args[0])
			return textOrNil(c, a.shown(parts.EscapedFragment()))
		}},
}}

// An address keeps only its text, which is what it is charged for.
type address struct{ namedObject }

func newURI(c *context, args []val) val { return newAddress(c, "URI", args[0]) }

// maxAddressBytes bounds an address, since taking one apart needs many times its size.
const maxAddressBytes = 1 << 20

func newAddress(c *context, class string, text val) val {
	if len(stringArg(text)) > maxAddressBytes {
		panic(value.Expected("an address of at most 1 MiB", text))
	}
	if _, err := url.Parse(stringArg(text)); err != nil {
		panic(value.Expected("the text of a "+class, text))
	}
	return value.Of(&address{newNamedObject(c, class, strings.Clone(stringArg(text)))})
}

func addressArg(v val) (*address, *url.URL) {
	a, ok := v.Payload().(*address)
	if !ok {
		panic(value.Expected("a URI", v).Hintf("make one with (java.net.URI. s)"))
	}
	parts, _ := url.Parse(a.text) // newAddress has checked it
	return a, parts
}

// shown decodes a part of a URI, and leaves that of a URL.
func (a *address) shown(part string) string {
	if plain, err := url.PathUnescape(part); err == nil && a.class == "URI" {
		return strings.ToValidUTF8(plain, "\ufffd")
	}
	return part
}

func addressScheme(c *context, args []val) val {
	_, parts := addressArg(args[0])
	return textOrNil(c, parts.Scheme)
}

func textOrNil(c *context, s string) val {
	if s == "" {
		return value.Nil
	}
	return ownString(c, s)
}

func resolveAddress(c *context, args []val) val {
	_, base := addressArg(args[0])
	reference := args[1]
	if isText(reference) {
		reference = newAddress(c, "URI", reference)
	}
	_, link := addressArg(reference)
	resolved := base.ResolveReference(link)
	if base.Host == "" && !strings.HasPrefix(base.Path, "/") && link.Host == "" && !strings.HasPrefix(link.Path, "/") {
		resolved.Path, resolved.RawPath = strings.TrimPrefix(resolved.Path, "/"), strings.TrimPrefix(resolved.RawPath, "/") // stays relative
	}
	return newAddress(c, "URI", c.String(resolved.String()))
}
