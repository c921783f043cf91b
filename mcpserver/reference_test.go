package mcpserver

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/aymanbagabas/go-udiff"

	"stet/internal/field"
)

// TestMCPReference fills a hand-written template with what the server lists to a client.
func TestMCPReference(t *testing.T) {
	const file = "../docs/reference/mcp.md"
	var listed struct {
		Result struct {
			Tools                        []listedTool
			Resources, ResourceTemplates []struct{ URI, URITemplate, Description string }
		}
	}
	for _, method := range []string{"tools/list", "resources/list", "resources/templates/list"} {
		if err := json.Unmarshal(replyTo(t, method), &listed); err != nil {
			t.Fatal(err)
		}
	}
	tools := listed.Result.Tools
	propose := tools[slices.IndexFunc(tools, func(tool listedTool) bool { return tool.Name == "stet_propose" })]
	var unlisted []string
	for _, f := range field.All {
		if _, ok := propose.InputSchema.Properties[f.Key]; !ok {
			unlisted = append(unlisted, "`"+f.Key+"`")
		}
	}

	var page strings.Builder
	err := template.Must(template.ParseFiles("testdata/reference.md.tmpl")).Execute(&page, map[string]any{
		"Tools":          tools,
		"Resources":      append(listed.Result.Resources, listed.Result.ResourceTemplates...),
		"Unlisted":       strings.Join(unlisted, ", "),
		"LongestWait":    longestWait.Seconds(),
		"MaxWaiting":     maxWaiting,
		"ResourceBudget": resourceBudget,
	})
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(file, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified(file, "now", strings.ReplaceAll(string(want), "\r", ""), strings.ReplaceAll(page.String(), "\r", "")); diff != "" {
		t.Errorf("%s\nto rewrite it, run: go test ./mcpserver -run Reference -update", diff)
	}
}

// A listedTool is a tool as tools/list gives it.
type listedTool struct {
	Name, Description string
	Annotations       struct{ ReadOnlyHint bool }
	InputSchema       struct {
		Required   []string
		Properties map[string]struct {
			Type, Description string
			Enum              []string
		}
	}
}

func (tool listedTool) ReadOnly() bool { return tool.Annotations.ReadOnlyHint }

// Arguments lists the required arguments, then the others.
func (tool listedTool) Arguments() string {
	var required, optional []string
	for _, name := range slices.Sorted(maps.Keys(tool.InputSchema.Properties)) {
		property := tool.InputSchema.Properties[name]
		text := "`" + name + "`"
		if property.Type == "array" {
			text = "`" + name + "[]`"
		}
		about := property.Description + strings.Join(property.Enum, ", ")
		if property.Type == "boolean" {
			about = "true or false"
		}
		if about != "" {
			text += " (" + about + ")"
		}
		if slices.Contains(tool.InputSchema.Required, name) {
			required = append(required, "**"+text+"**")
		} else {
			optional = append(optional, text)
		}
	}
	return strings.Join(append(required, optional...), ", ")
}
