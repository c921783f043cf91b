// Package files answers questions about a project's files: which of them a glob
// matches, where git says that one went, and which ones a command changed.
//
// Start with [List] for the files that there are, or [Walk] to visit some.
//
// To see what a command changes, call [Area.Take] before it and [Area.Since]
// after. A small area is walked. In a large one git names the files that differ
// from a commit, and the commit stands for all the rest, so nothing else is read
// or kept. Both stop at a deadline and say so, rather than be late.
//
// Nothing here writes, to the project or to git.
package files
