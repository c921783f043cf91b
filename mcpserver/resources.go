package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"stet/canon"
)

const (
	canonURI   = "stet://canon"
	pendingURI = "stet://pending"
	pathURI    = "stet://path/"

	textType       = "text/plain"
	resourceBudget = 10_000 // tokens in each list
)

func (s *service) addResources() {
	s.mcp.AddResource(mcp.NewResource(canonURI, "canon", mcp.WithMIMEType(textType),
		mcp.WithResourceDescription("This repo's rules and notes.")), serveResource)
	s.mcp.AddResource(mcp.NewResource(pendingURI, "pending", mcp.WithMIMEType(textType),
		mcp.WithResourceDescription("Open questions, and the paths that they claim.")), serveResource)
	s.mcp.AddResourceTemplate(mcp.NewResourceTemplate(pathURI+"{+path}", "path", mcp.WithTemplateMIMEType(textType),
		mcp.WithTemplateDescription("The claims, rules and notes for one path, from the repo root.")), serveResource)
}

var errNoResource = errors.New("no resource")

// A uriError is the client's mistake. mcp-go would report it as the server's.
type uriError struct {
	error
	code int
	uri  string
}

func (e uriError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails{Code: e.code, Message: e.Error(), Data: map[string]string{"uri": e.uri}}}
}

func serveResource(ctx context.Context, req mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	text, err := readResource(ctx, req.Params.URI)
	if errors.Is(err, errNoResource) || errors.Is(err, canon.ErrInvalid) {
		code := mcp.RESOURCE_NOT_FOUND
		if server.IsModernRequest(ctx) {
			code = mcp.INVALID_PARAMS
		}
		return nil, server.NewHandlerError(uriError{err, code, req.Params.URI})
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: req.Params.URI, MIMEType: textType, Text: text}}, err
}

// readResource changes nothing, so that subscriptions can use it to look for changes.
func readResource(ctx context.Context, uri string) (string, error) {
	if uri == profileURI {
		return readProfile()
	}
	c := &call{}
	if err := c.open(startDir()); err != nil {
		return "", err
	}
	escaped, isPath := strings.CutPrefix(uri, pathURI)
	switch {
	case uri == pendingURI:
		claims, err := c.project.Claims("")
		return c.text(cmp.Or(claimsSection(claims, "", resourceBudget, c.project.Typing()), "No question is open.")), err
	case uri == canonURI:
		return c.describe(ctx, "")
	case !isPath || escaped == "":
		return "", fmt.Errorf("%w %q; there are %s, %s and %sPATH", errNoResource, uri, canonURI, pendingURI, pathURI)
	}
	path, err := url.PathUnescape(escaped)
	if err != nil {
		path = escaped // its percent sign is literal
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.project.Root(), path)
	}
	return c.describe(ctx, path)
}

// describe lists the whole canon or, given a path, all that bears on it.
func (c *call) describe(ctx context.Context, path string) (string, error) {
	var claimed string
	if path != "" {
		claims, err := c.project.Claims(path)
		if err != nil {
			return "", err
		}
		claimed = claimsSection(claims, path, resourceBudget, c.project.Typing())
	}
	rules, rulesErr := c.project.Rules(path)
	notes, notesErr := c.project.Notes(ctx, path, "")
	if rulesErr != nil && notesErr != nil && rulesErr.Error() == notesErr.Error() {
		notesErr = nil
	}
	return c.text(claimed, rulesSection(rules, path, resourceBudget), notesSection(notes, path, resourceBudget)), errors.Join(rulesErr, notesErr)
}
