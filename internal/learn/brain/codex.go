package brain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// Codex has no switch for all tools. These settings leave it a script runner
// whose one tool with an effect is apply_patch, which the sandbox refuses.
// --ignore-user-config would be shorter, but drops the person's provider too.
var codex = client{
	name: "codex",
	args: []string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only",
		"-c", codexFeatures, "-c", "approval_policy=never", "-c", "web_search=disabled", "-c", "notify=[]",
		"-c", "agents.enabled=false", "-c", "project_doc_max_bytes=0", "-c", "skills.include_instructions=false",
	},
	login:    "codex login",
	unset:    []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID"},
	moreArgs: withoutCodexServers,
	read:     readCodex,
}

// Unlike --disable, this form passes over a feature that a version lacks.
const codexFeatures = "features={hooks=false,plugins=false,apps=false,shell_tool=false,shell_snapshot=false," +
	"view_image=false,image_generation=false,browser_use=false,computer_use=false,multi_agent=false," +
	"multi_agent_v2=false,goals=false,memories=false,sleep_tool=false,tool_suggest=false}"

// withoutCodexServers turns off each MCP server by name, the only way there is.
func withoutCodexServers(ctx context.Context, run runner) ([]string, error) {
	out, err := run(ctx, "", "mcp", "list", "--json", "-c", codexFeatures)
	if err != nil {
		return nil, err
	}
	var servers []struct{ Name json.RawMessage } // a JSON string is a TOML key as well
	if out.failure != "" || json.Unmarshal(out.stdout, &servers) != nil {
		return nil, errors.New("codex did not list its MCP servers, so they cannot be turned off; see why with: codex mcp list")
	}
	var off []string
	for _, server := range servers {
		off = append(off, string(server.Name)+"={enabled=false}")
	}
	return []string{"-c", "mcp_servers={" + strings.Join(off, ",") + "}"}, nil
}

func readCodex(stdout []byte) (reply, failure string) {
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
		}
		_ = json.Unmarshal(line, &event) // other lines are of no interest
		switch {
		case event.Type == "turn.failed":
			return "", cmp.Or(event.Error.Message, "the turn did not finish")
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			reply = event.Item.Text
		}
	}
	return reply, ""
}
