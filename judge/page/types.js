// The server's replies. The Go types in package judge say what each field means.

/**
 * @typedef {{id: string, question: string, variants: number, proposal?: boolean}} PendingItem
 * @typedef {{id: string, error: string}} Broken
 * @typedef {{read: number, project: string, pending: PendingItem[], broken: Broken[], draft: string, canon: string, problem: string, projectId: string, damaged?: string[]}} State
 *
 * @typedef {{kind?: string, n?: number, spans: [string, string][]}} Line
 * @typedef {{kind: string, place: string, title?: string, text?: string, lines?: Line[], address?: string, live?: boolean, problem?: string}} Block
 * @typedef {{view: string, blocks: (Block | null)[]}} Row
 * @typedef {{globs: string[], evidence: {quote: string, source?: string}[], for?: string, user?: boolean, rule?: Entry, revision: string}} Suggested
 * @typedef {{id: string, question: string, notes: string, how: string, labels: string[], rows: Row[], ruling: Ruling | null, proposal?: Suggested, site?: string, cookieless?: boolean}} Item
 *
 * @typedef {{id: string, n: number, ref: string, origin?: string, revision: string, text: string, body: string, date: string, globs: string[], tags: string[], anchor?: string, error?: string, place?: string, stale?: boolean, broken?: string, versions?: number, review?: "new" | "stale", client?: string}} Entry
 * @typedef {{id: string, question: string, verdict: string, because: string, decidedAt: string, revealed: {label: string, is: string}[], rule: Entry | null, weak: string, globs: string[], proposal?: boolean, revision: string, detail?: string, edited?: boolean}} Ruling
 * @typedef {{ruling: Ruling, warnings: string[] | null}} Ruled
 * @typedef {{rules: Entry[], notes: Entry[], verdicts: Ruling[], undoable: PastChange[], broken: Broken[] | null, warnings: string[] | null}} Canon
 * @typedef {{problem: string, weak: string, files: number, complete: boolean, sample: string[], missed: {glob: string, near: string}[]}} Preview
 * @typedef {{problem: string, suggestion: string, provable: boolean, examples: {label: string, won: boolean, flagged: number, first: string}[], today: string, flagged: Flagged[]}} Trial
 * @typedef {{path: string, line: number, text: string, missing?: string}} Flagged
 *
 * @typedef {{id: string, what: string, text: string}} PastChange
 * @typedef {{path: string, rules: string[], notes: string[]}} Governors
 * @typedef {{clients: {client: string, title: string, found: boolean, wired: boolean, problems: {message: string}[]}[], instructions: string[]}} Setup
 * @typedef {{delivered: number, held: number, stopped: number}} Counts
 * @typedef {Counts & {date: string}} Day
 * @typedef {Counts & {id: string, saidAgain: number, lastStopped?: {at: string, where: string, what?: string}, days: Day[]}} RuleReport
 * @typedef {{since: string, days: Day[], rules: RuleReport[], tokens: {contexts: number, sent: number, brief: number, resident: number}}} Report
 */

export {};
