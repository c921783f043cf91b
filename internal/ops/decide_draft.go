package ops

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"stet/canon"
	"stet/internal/field"
)

// HoldDraft keeps a draft verdict from waiting agents until release is called
// or the process ends. Either way they then get the rule as it stands.
func (p *Project) HoldDraft(id string) (release func()) {
	store := p.store
	done := make(chan struct{})
	go func() {
		tick := time.NewTicker(canon.DraftLease / 4)
		defer tick.Stop()
		for store.KeepDraft(id) == nil {
			select {
			case <-tick.C:
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}

// Settle gives a decided question's rule its final wording, or with nil leaves
// it as it is, and releases whoever waits. It returns the rule, if there is one.
func (p *Project) Settle(ctx context.Context, id string, w *canon.Wording) (*canon.Entry, error) {
	return p.SettleAsSeen(ctx, id, w, nil)
}

// ErrRuleChanged reports that a rule was edited or removed after the person began to word it.
var ErrRuleChanged = fmt.Errorf("the rule was changed somewhere else: %w", canon.ErrWrongStatus)

// SettleAsSeen is [Project.Settle] for a wording that started from a [canon.Entry.FullRevision].
// If the rule has another now, it writes nothing and fails with [ErrRuleChanged].
func (p *Project) SettleAsSeen(ctx context.Context, id string, w *canon.Wording, revision *string) (rule *canon.Entry, err error) {
	store, err := p.Store()
	if err != nil {
		return nil, err
	}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		it, _, err := store.Item(id)
		if err != nil {
			return err
		}
		if w != nil && revision != nil {
			now, err := store.RuleOf(it)
			if err != nil {
				return err
			} else if now.FullRevision() != *revision {
				return ErrRuleChanged
			}
		}
		if w != nil && w.Check != nil {
			w = new(*w)
			fields := field.Set{Check: field.Check(*w.Check), Options: *cmp.Or(w.Options, &field.Options{})}
			if err := proveWording(it, it.Verdict, w, fields); err != nil {
				return err
			}
		}
		done := p.syncAfterChange(store.CheckoutOf(it))
		rule, err = tx.Settle(id, w)
		done(err == nil && w != nil && (rule != nil || it.RuleID != ""))
		if now, _, _ := store.Item(id); rule != nil && now != nil && now.Repeats && now.RuleID != it.RuleID {
			p.warnRepeated(rule)
		}
		return err
	})
	if err == nil && rule != nil && w != nil && w.Globs != nil {
		p.warnScope(ctx, rule.Globs)
	}
	if err == nil && rule != nil {
		p.warnElsewhere(*rule)
	}
	return rule, err
}
