package client

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/session"
)

// Gemini's events do not say which agent makes a call, which calls are one
// batch, or that a context was compacted. The record of each agent's chat does,
// since a reply is added to it before its calls run. Without one the gate still
// holds, but all agents count as one that never forgets.

// maxChatTail is how far from its end a chat is read.
const maxChatTail = 8 << 20

// A geminiChat is an agent's record, with the last reply of its model.
type geminiChat struct {
	path, agent string
	reply       jsonpick.Object
}

func readGeminiChats(ev *Event, path string) {
	if !filepath.IsAbs(path) {
		return
	}
	chats := []geminiChat{{path: path}}
	if ev.Tool != "" {
		chats = geminiCallers(ev, path)
	}
	// Agents that make the same call at once cannot be told apart, so it counts for none of them.
	var agents []string
	for _, c := range chats {
		agents = append(agents, c.agent)
		ev.Batch += c.reply.String("id")
	}
	ev.Agent, ev.Batches = strings.Join(agents, "+"), ev.Batch != ""
	if len(chats) == 1 {
		ev.CompactedSince = chats[0].compactedSince
	}
}

// geminiCallers returns the chats that best fit a call, or else the main one with no reply.
func geminiCallers(ev *Event, path string) []geminiChat {
	main := geminiChat{path: path, reply: lastGeminiReply(path)}
	chats := []geminiChat{main}
	if main.awaits("invoke_agent", nil) != noMatch {
		began, _ := time.Parse(time.RFC3339, main.reply.String("timestamp"))
		dir := filepath.Join(filepath.Dir(path), filepath.Base(ev.Session))
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			// A file's time may be kept to two seconds only.
			if info, err := e.Info(); err == nil && info.ModTime().After(began.Add(-2*time.Second)) {
				path := filepath.Join(dir, e.Name())
				chats = append(chats, geminiChat{path, strings.TrimSuffix(e.Name(), ".jsonl"), lastGeminiReply(path)})
			}
		}
	}
	callers, best := []geminiChat{{path: path}}, noMatch
	for _, c := range chats {
		if fit := c.awaits(ev.Tool, ev.Input); fit > best {
			callers, best = []geminiChat{c}, fit
		} else if fit == best && fit != noMatch {
			callers = append(callers, c)
		}
	}
	return callers
}

// A callMatch says how closely a call resembles one that an agent is waiting on.
type callMatch int

const (
	noMatch  callMatch = iota
	sameTool           // the arguments differ, as when a person has edited a write
	sameCall
)

// awaits compares a call with those that the agent is waiting on.
func (c geminiChat) awaits(tool string, input []byte) (fit callMatch) {
	for _, call := range c.reply.Objects("toolCalls") {
		if call.String("name") == tool && call.String("status") == "scheduled" {
			if bytes.Equal(call.Raw("args"), input) {
				return sameCall
			}
			fit = sameTool
		}
	}
	return fit
}

func lastGeminiReply(path string) (reply jsonpick.Object) {
	for size := int64(8 << 10); size <= maxChatTail; size *= 4 {
		tail, start := tailOf(path, 0, size)
		if i := bytes.LastIndex(tail, []byte(`,"type":"gemini",`)); i >= 0 {
			if from := bytes.LastIndexByte(tail[:i], '\n') + 1; from > 0 || start == 0 {
				line, _, _ := bytes.Cut(tail[from:], []byte("\n"))
				reply, _ = jsonpick.Parse(line)
				break
			}
		}
		if start == 0 {
			break
		}
	}
	return reply
}

// compactedSince looks for the stock answer that the client puts after a
// summary, and for turns taken back. The mark is how far it has looked.
func (c geminiChat) compactedSince(mark string) (compacted bool, next string) {
	file := session.Digest(c.path) + " "
	var from int64
	if offset, ok := strings.CutPrefix(mark, file); ok {
		from, _ = strconv.ParseInt(offset, 10, 64)
	}
	tail, start := tailOf(c.path, from, maxChatTail)
	tail = tail[:bytes.LastIndexByte(tail, '\n')+1]
	for line := range bytes.Lines(tail) {
		compacted = compacted || bytes.HasPrefix(line, []byte(`{"$rewindTo":`)) ||
			bytes.Contains(line[:min(len(line), 256)], []byte(`"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]`))
	}
	if !compacted && len(tail) < 32<<10 { // cheaper to read again than to record
		return false, mark
	}
	return compacted, file + strconv.FormatInt(start+int64(len(tail)), 10)
}
