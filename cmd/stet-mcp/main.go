// Command stet-mcp serves stet's tools and resources to an MCP client over stdio.
package main

import (
	"os"

	"stet/mcpserver"
)

func main() { os.Exit(mcpserver.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
