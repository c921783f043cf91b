package brain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Codex has no switch for all tools: some come from settings, some from MCP
// servers and some from its catalog of models. The sandbox is for any that a
// later version adds.
// --ignore-user-config would be shorter, but drops the person's provider too.
var codex = client{
	name: "codex",
	args: []string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only",
		"-c", codexFeatures, "-c", "approval_policy=never", "-c", "web_search=disabled", "-c", "notify=[]",
		"-c", "agents.enabled=false", "-c", "project_doc_max_bytes=0", "-c", "skills.include_instructions=false",
		"-c", "tools.experimental_request_user_input.enabled=false", "-c", "tools.update_plan.enabled=false",
	},
	login: "codex login",
	unset: []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID"},
	prepare: func(ctx context.Context, run runner, c *call) error {
		if err := withoutCodexServers(ctx, run, c); err != nil {
			return err
		}
		return withoutModelTools(ctx, run, c)
	},
	read: readCodex,
}

// Unlike --disable, this form passes over a feature that a version lacks.
const codexFeatures = "features={hooks=false,plugins=false,apps=false,shell_tool=false,shell_snapshot=false," +
	"view_image=false,image_generation=false,browser_use=false,computer_use=false,multi_agent=false," +
	"multi_agent_v2=false,goals=false,memories=false,sleep_tool=false,tool_suggest=false,code_mode=false,code_mode_only=false}"

// withoutCodexServers turns off each MCP server by name, the only way there is.
func withoutCodexServers(ctx context.Context, run runner, c *call) error {
	out, err := run(ctx, call{dir: c.dir, args: []string{"mcp", "list", "--json", "-c", codexFeatures}, megabytes: 1})
	if err != nil {
		return err
	}
	var servers []struct{ Name json.RawMessage } // a JSON string is a TOML key as well
	if out.failure != "" || json.Unmarshal(out.stdout, &servers) != nil {
		return errors.New("codex did not list its MCP servers, so they cannot be turned off; see why with: codex mcp list")
	}
	var off []string
	for _, server := range servers {
		off = append(off, string(server.Name)+"={enabled=false}")
	}
	c.args = append(c.args, "-c", "mcp_servers={"+strings.Join(off, ",")+"}")
	return nil
}

// withoutModelTools hands Codex its own catalog back, less the tools that each model brings.
func withoutModelTools(ctx context.Context, run runner, c *call) error {
	out, err := run(ctx, call{dir: c.dir, args: []string{"debug", "models", "-c", codexFeatures}, megabytes: 32})
	if err != nil {
		return err
	}
	var catalog struct {
		Models []map[string]json.RawMessage `json:"models"`
	}
	if out.failure != "" || json.Unmarshal(out.stdout, &catalog) != nil || len(catalog.Models) == 0 {
		return errors.New("codex did not list its models, so their tools cannot be turned off; update it, or see why with: codex debug models")
	}
	for _, model := range catalog.Models {
		for key, none := range map[string]string{
			"tool_mode": "null", "apply_patch_tool_type": "null", "experimental_supported_tools": "[]", "supports_search_tool": "false",
		} {
			if model[key] != nil {
				model[key] = json.RawMessage(none)
			}
		}
	}
	data, err := json.Marshal(catalog)
	if err != nil {
		return err
	}
	path := filepath.Join(c.dir, "models.json")
	c.args = append(c.args, "-c", "model_catalog_json="+path) // what is not TOML is taken as a string
	return os.WriteFile(path, data, 0o600)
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
