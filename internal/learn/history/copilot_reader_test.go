package history

import (
	"slices"
	"testing"
)

func TestACopilotTurnIsThePersonsAndKnowsWhatItAnswers(t *testing.T) {
	turns := readLines(t,
		`{"type":"session.start","data":{"context":{"cwd":"/shop"}}}`,
		`{"type":"user.message","data":{"content":"one","transformedContent":"one, and what a hook added"},"id":"1"}`,
		`{"type":"assistant.message","data":{"content":"Renaming.","toolRequests":[{"name":"edit","arguments":{"path":"/shop/a.go"}},{"name":"view","arguments":{"path":"/shop/b.go"}}]}}`,
		`{"type":"user.message","data":{"content":"what the parent asks","source":"agent-1"},"agentId":"sub","id":"2"}`,
		`{"type":"assistant.message","data":{"content":"Patched.","toolRequests":[{"name":"apply_patch","arguments":"*** Begin Patch\n*** Add File: c.go\n+x\n*** End Patch"}]},"agentId":"sub"}`,
		`{"type":"hook.end","data":{"hookType":"agentStop","output":{"decision":"block","reason":"Run the tests."}}}`,
		`{"type":"user.message","data":{"content":"Run the tests."},"id":"3"}`,
		`{"type":"user.message","data":{"content":"a reminder","source":"system"},"id":"4"}`,
		`{"type":"abort","data":{}}`,
		`{"type":"user.message","data":{"content":"Run the tests."},"id":"5"}`,
	).Turns
	if len(turns) != 2 || turns[0].Text != "one" || turns[0].Assistant != "copilot" {
		t.Fatalf("got %+v", turns)
	}
	if last := turns[1]; last.ID != "5" || last.Dir != "/shop" || last.LastReply != "Renaming." || !last.Interrupted || !slices.Equal(last.Files, []string{"/shop/a.go", "/shop/c.go"}) {
		t.Errorf("got %+v", last)
	}
}

func TestAnswersToACopilotFormAreReadAsThePersonSawThem(t *testing.T) {
	const ask = `{"type":"assistant.message","data":{"toolRequests":[{"toolCallId":"c","name":"ask_user","arguments":{"message":"The header:",` +
		`"requestedSchema":{"properties":{"a":{"title":"Colour?","oneOf":[{"const":"r","title":"Red"}]},"b":{"title":"Words?"}}}}}]}}`
	for output, want := range map[string][]string{
		"User responded: a=r, b=short, and plain":                            {"The header: Colour? Red", "The header: Words? short, and plain"},
		`User responded: b=short\n\nTool \"ask_user\" succeeded. Some rules`: {"The header: Words? short"},
		"User declined": nil,
	} {
		var got []string
		for _, turn := range readLines(t, `{"type":"session.start","data":{}}`, ask,
			`{"type":"tool.execution_complete","data":{"toolCallId":"c","result":{"content":"`+output+`"}}}`).Turns {
			got = append(got, turn.LastReply+" "+turn.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}
