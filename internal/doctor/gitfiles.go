package doctor

import (
	"context"
	"strings"

	"stet/internal/git"
)

// checkGitFiles finds that the .gitignore or .gitattributes in .stet is missing.
func checkGitFiles(_ context.Context, x *exam) {
	if git.Top(x.store.Root()) == "" {
		return
	}
	for _, name := range x.store.MissingGitFiles() {
		consequence := "two branches that add entries will conflict"
		if strings.HasSuffix(name, "ignore") {
			consequence = "files that a killed command leaves could be committed"
		}
		x.add(Problem{Kind: kindGitFile, Fix: fixCommand, Safe: true}, "%s is missing, so %s", name, consequence)
	}
}

const kindGitFile = "missing-git-file"
