// Package sift finds standing wishes in what a person said: preferences that
// hold beyond the task at hand. It rewrites nothing.
//
// Start with [Rank], which works like this:
//
//  1. Pasted code, logs and quotations are dropped, and each of a turn's first
//     twelve sentences is scored by itself (text.go).
//  2. A sentence starts from hand-set odds for its English cues (prior.go) and
//     for its turn's length and channel.
//  3. A logistic regression over hashed words and word pairs adds to those odds
//     (features.go). With the sentence model, a second regression that also sees
//     the sentence's vector is used instead. The command in fit makes both.
//  4. Sentences that say the same, by their words or vectors, are grouped. One
//     that other conversations repeat gains odds (wishes.go).
//
// [Scope] guesses the files that a wish is about. [NewMatcher] spots a rule being
// given again, [TakenBack] its withdrawal and [IsCorrection] an objection. Those
// go by English wording, and would rather miss than be wrong.
package sift
