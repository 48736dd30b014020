// Package syntax reads text into a tree of forms with spans.
//
// The notation is Clojure's. Decode turns a file's bytes into clean text, and a
// Parser turns text into Nodes in one pass with no recursion and no token
// stream. The items of unfinished collections wait on one stack and move to a
// slab when their bracket closes; a Node's Text is a substring of the source
// unless an escape had to be resolved. A Parser that is reused allocates nothing.
//
// The reader goes on after a fault, so that one run reports them all. Brackets
// say what the tree is and indentation says what its author meant: the first
// line where the two disagree is remembered, and names the form that lost its
// closer should the brackets turn out not to balance.
//
// It is not part of the supported API.
package syntax
