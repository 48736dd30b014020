// Package lisp runs agents' programs, written in PTC-Lisp, in a sandbox.
//
// A host loads a compiled prelude once with [Load], and gives each agent a [Session]
// with the tools and data that it may use. [Session.Run] runs one program within limits on
// time, memory, depth and tool calls. No program can crash or hang the host, or reach
// anything that the session was not given.
package lisp
