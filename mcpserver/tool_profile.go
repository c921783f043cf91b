package mcpserver

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/internal/plain"
	"stet/internal/profile"
)

const (
	profileURI  = "stet://profile"
	profileName = "stet_profile"
	profilePoll = 2 * time.Second
)

func profileTool() server.ServerTool {
	tool := mcp.NewTool(profileName, reads, mcp.WithDescription("How the person likes to work."))
	return withHandler(tool, func(context.Context, *call, struct{}) (*mcp.CallToolResult, error) {
		text, err := readProfile()
		return mcp.NewToolResultText(text), err
	})
}

func readProfile() (string, error) {
	const limit = 4 * resourceBudget
	text, err := profile.Read()
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("there is no profile; the person can make one with: stet learn")
	} else if err != nil {
		return "", err
	}
	text, _, err = plain.Decode([]byte(text))
	text = plain.Text(text)
	if start := plain.Clip(text, limit); start != text {
		text = start + "\nThe rest of the profile is too long to show."
	}
	return text, err
}

// updateProfileTool lists the profile's tool and resource exactly while there is one.
func (s *service) updateProfileTool() {
	switch offered := s.mcp.GetTool(profileName) != nil; {
	case offered == profile.Exists():
	case offered:
		s.mcp.DeleteTools(profileName)
		s.mcp.DeleteResources(profileURI)
	default:
		s.mcp.AddTools(profileTool())
		s.mcp.AddResource(mcp.NewResource(profileURI, "profile", mcp.WithMIMEType(textType),
			mcp.WithResourceDescription("How the person likes to work, in every project.")), serveResource)
	}
}
