// Package learn turns a person's past conversations into a private profile and
// a few proposed rules, each backed by their own words.
//
// Start with [Run], which takes these steps:
//
//  1. Package moments reads what is new in the history, and stores it.
//  2. Package cluster groups similar moments into categories (categories.go). The
//     first run fixes the groups, so that they keep their names. Another embedder,
//     or damage to the stored state, causes a rebuild, which is announced.
//  3. Package sift ranks sentences as standing wishes. This project's best become
//     drafts, word for word (findings.go).
//  4. If the person consents, a Brain names categories and words drafts (brain.go).
//     Whatever in its reply does not quote the person is dropped.
//  5. Corrections are counted before and after each rule went live (measure.go).
//  6. The best new drafts become proposals (propose.go), and the profile is
//     brought up to date (profile.go).
//
// It never makes a rule, and no model does the counting. [Load], [SetRefresh]
// and [Forget] look after the profile between runs.
package learn
