// Package judge serves the page on which a person answers questions blind,
// words the rules that follow, and edits rules and notes.
//
// Start with [Serve]. routes.go lists the handlers. The page is the plain HTML,
// CSS and JavaScript in page/, embedded with no build step; it starts in main.js.
// scripts/lint-page.sh checks it, and this package's tests drive it in Chromium
// and Firefox. docs/guides/questions.md is the user's guide.
//
// # What it protects
//
//   - It listens on loopback only. It accepts localhost or a loopback address as
//     Host, on any port, and no Origin but that host's own.
//   - It holds its port on both 127.0.0.1 and ::1. If another program has one of
//     them, the page never moves to localhost.
//   - Each run has a token, which is in the page's address and in no cookie.
//   - The page loads nothing from outside and runs no inline script. A question's
//     text is never read as HTML.
//   - An HTML variant runs in a sandbox with no origin, and may load what it
//     names. A live page keeps its own origin. An SVG runs nothing.
//   - A file is served only from its question's folder, under a key that opens
//     that one block.
//   - Until the verdict, no reply says which variant is which. A live page is
//     reached through a redirect, and the page learns only the loopback host that
//     all of a question's live pages share.
//
// # Routes
//
// /events and everything under /api/ need "Authorization: Bearer TOKEN" or
// ?token=TOKEN. Bodies and replies are JSON. A failure is {error}, with status
// 400 for bad input, 401 without the token, 403 for a foreign host or origin,
// 404, or 409 if someone else acted first.
//
// A question's id is the opaque handle from /api/state; /api/decide also takes
// the id that "stet ask" printed. A personal rule's id is given as me:ID. A
// revision identifies an entry's content, and a request that has an old one is
// refused. /api/try, settle, accept, add and revise also take a rule's fields,
// such as forbid and require.
//
// Reading, with GET and query parameters:
//
//	/api/state                 the queue: {pending:[{id,question,variants,proposal}],broken:[{id,error}],...}
//	/events                    the same, as server-sent events, at each change
//	/api/item id               a question's blocks in rows, and its ruling or proposal
//	/api/compare id from to    the difference between the blocks at two places
//	/api/probe id place again  whether a live page answers and can be framed; with again, only whether it listens
//	/api/canon                 rules, notes, verdicts, and the changes that can be undone
//	/api/fields                the fields that a rule can have
//	/api/governing path        the ids of the rules and notes that apply to a path
//	/api/report days           as "stet report --json"
//	/api/setup                 the clients, as in "stet status --json", and the files of instructions
//	/a/ID/PLACE/KEY            a block's file, with ranges, or a redirect to its live page
//
// Answering, with POST:
//
//	/api/decide {id, label or verdict, because, tab}
//		Records a verdict. With no tab it is final at once.
//	/api/settle {id, decidedAt, text, globs, user, revision, keep}
//		Words the rule and releases the agent. Empty text is no rule, and keep leaves it as it is.
//	/api/undo {id, decidedAt, revision}
//		Reopens a question. A rule that was edited since is removed only if its revision is given.
//	/api/accept {id, text, globs, user, revision}
//		Makes a proposal a rule. What is left out stays as proposed.
//	/api/reject {id, because}
//		Rejects a proposal.
//	/api/discard {id}
//		Moves a damaged item to .stet/discarded/.
//	/api/preview {kind, text, globs, id}
//		Checks a wording and a scope, and writes nothing.
//	/api/try {globs, id or rule}
//		Tests a check, and writes nothing.
//
// Editing, with POST. A change that can be undone replies with change: {id, what}.
//
//	/api/add {kind, text, body, globs, tags, user, note: {id, revision}}
//		Makes a rule or a note, and removes the note that it replaces.
//	/api/revise {kind, id, revision, text, body, globs, tags, user}
//		Edits a rule or a note. Changing user gives a rule a new number.
//	/api/revise-all {kind, entries: [{id, revision}], globs, tags, pin}
//		Edits several, or none if one has changed. The tags are added.
//	/api/remove {kind, and id and revision, or entries}
//		Removes entries.
//	/api/restore {change}
//		Undoes a change, unless its entries have changed again.
//	/api/keep {entries}
//		Takes notes out of the review.
//	/api/import/plan {move, all, named, root, choices: {KEY: {take, globs, on}}}
//		Plans an import, and writes nothing: {units, result, lost, revision}. result is as in "stet import --json".
//	/api/import/apply {the same, and revision}
//		Imports, unless the plan has changed since that revision: {result, import}.
//	/api/import/undo {import}
//		Takes an import back, if it is the latest.
package judge
