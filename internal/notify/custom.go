package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"time"

	"stet/canon"
	"stet/internal/config"
	"stet/internal/plain"
	"stet/internal/profile"
)

// An announcement is what the person's own command or webhook is given.
type announcement struct {
	Kind     string `json:"kind"` // "question" or "proposal"
	ID       string `json:"id"`
	Question string `json:"question"`
	Project  string `json:"project"`
	Text     string `json:"text"` // all of that in a sentence, under the key that chat services read
}

// hasCustomNotifier reports whether the person's settings name a command or a webhook.
// Settings that cannot be read count, so that the failure is reported.
func hasCustomNotifier() bool {
	settings, err := config.Load()
	return err != nil || len(settings.Notify.Command) > 0 || settings.Notify.Webhook != ""
}

// notifyCustom calls the command and the webhook in the person's settings, if any.
// The report tells the asker how that went.
func notifyCustom(ctx context.Context, store *canon.Store, it *canon.Item) (report string, notified bool) {
	settings, err := config.Load()
	command, webhook := settings.Notify.Command, settings.Notify.Webhook
	if err != nil {
		return "The person's own notifier was not used: " + plain.Line(err.Error()) + ".", false
	} else if len(command) == 0 && webhook == "" {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	text := "stet: a " + it.Noun() + " waits for you in " + store.Root() + ": " + plain.Line(it.Question)
	data, err := json.Marshal(announcement{it.Noun(), it.ID, it.Question, store.Root(), text})
	if err == nil {
		err = errors.Join(runCommand(ctx, command, data), postTo(ctx, webhook, data))
	}
	if err != nil {
		return "The person's own notifier failed: " + plain.Clip(plain.Line(err.Error()), 200) + ".", false
	}
	return "The person's own notifier was called.", true
}

func runCommand(ctx context.Context, argv []string, data []byte) error {
	if len(argv) == 0 {
		return nil
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = profile.ConfigDir() // so that a relative name never finds a repository's file
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(append(data, '\n')), time.Second
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("its command: %w", err)
	}
	return nil
}

func postTo(ctx context.Context, webhook string, data []byte) error {
	if webhook == "" {
		return nil
	}
	var response *http.Response
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, webhook, bytes.NewReader(data))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
		response, err = http.DefaultClient.Do(request)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the address is a secret, and an agent reads this
	}
	if err != nil {
		return fmt.Errorf("its webhook: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("its webhook answered %s", response.Status)
	}
	return nil
}
