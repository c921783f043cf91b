// Package canon stores a project's rules, notes and open questions, as text
// files in its .stet directory. docs/reference/files.md describes the files.
//
// # What to call
//
// These names are the API:
//
//   - [Init] starts a project, and [Open] finds the one around a path. Both return a [Store].
//   - An [Entry] is a rule or a note, as its [Kind] says.
//   - [Store.Entries] lists them, and [Store.Find] returns one by number or id.
//   - [Store.Select] returns those that apply to a file, given [Store.Names] for its path.
//   - [Store.Update] takes the lock and provides a [Tx], with [Tx.Add], [Tx.Edit] and [Tx.Remove].
//
// Tell errors apart with [errors.Is] and [ErrNotFound], [ErrInvalid] and the
// like. The other exported names serve stet's own packages. They keep working,
// but leave to their caller some of what the stet command checks.
//
// # What is promised
//
// Writers lock, then replace files by rename, so a reader needs no lock and
// never sees half an entry. A writer keeps the lines that it is not changing.
//
// No write adds a credential to RULES.md or NOTES.md: text that looks like a
// key, a token or a password is refused with [ErrInvalid]. An entry that
// already holds one can be read, edited and removed.
//
// A write here does not refresh the generated block in AGENTS.md; run "stet sync" for that.
package canon
