package builtin

// The session answers these, since only it knows the prelude and the upstream servers.
var discoveryForms = family{"Discovery", inNone, []entry{
	{usage: "(doc ref)", doc: "Prints how to call a prelude export, a builtin, a special form or an upstream tool.",
		fn: func(c *context, args []val) val { return c.Discover("doc", args) }},
	{usage: "(source ref)", doc: "Prints the source of a prelude export, or of a private that one reaches.",
		fn: func(c *context, args []val) val { return c.Discover("source", args) }},
	{usage: "(meta ref)", doc: "A map of what doc prints, with an export's visibility and the tools that it requires.",
		fn: func(c *context, args []val) val { return c.Discover("meta", args) }},
	{usage: "(dir ns) (dir ns opts)", doc: "A line for each public name of a namespace, or each tool of a server. Page with {:limit 50 :offset 0}.",
		fn: func(c *context, args []val) val { return c.Discover("dir", args) }},
	{usage: "(apropos words) (apropos words opts)",
		doc: "A line for each export, upstream tool and builtin whose name or doc has any of the words. {:limit 8} can be up to 50.",
		fn:  func(c *context, args []val) val { return c.Discover("apropos", args) }},
	{usage: "(ns-publics ns)", doc: "A map from each public name of a namespace to its call forms and doc.",
		fn: func(c *context, args []val) val { return c.Discover("ns-publics", args) }},
	{usage: "(ns-name ns)", doc: "The name of a namespace that exists, as a string.",
		fn: func(c *context, args []val) val { return c.Discover("ns-name", args) }},
	{usage: "(all-ns)", doc: "The names of the prelude's namespaces and of the builtin ones, sorted.",
		fn: func(c *context, args []val) val { return c.Discover("all-ns", args) }},
}}
