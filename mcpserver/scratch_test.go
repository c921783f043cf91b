package mcpserver

import (
	"os"
	"testing"

	"stet/internal/testing/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Run(m)) }
