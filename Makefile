GO ?= go

# The go command does not see the commit of a linked worktree, so git is asked here.
GIT      = test -e .git && git 2>/dev/null
VERSION ?= $(shell $(GIT) describe --tags --exact-match --match 'v[0-9]*')
STAMP    = tag=$(VERSION) commit=$(shell $(GIT) rev-parse --verify -q HEAD) dirty=$(if $(shell $(GIT) status --porcelain),true)
BUILD    = $(GO) build -buildvcs=false -ldflags '-s -w $(addprefix -X stet/internal/buildinfo.,$(STAMP))'

# Tests, vet and every build then share one cache of compiled packages.
export CGO_ENABLED = 0
export GOFLAGS := $(shell $(GO) env GOFLAGS) -trimpath

# The sentence model for tests, once "make model" has fetched it.
export STET_TEST_MODEL ?= $(realpath .tools/model)

FUZZTIME ?= 30s
SOAKTIME ?= 5m

# Where "make install" puts the binaries: PREFIX/bin if given, else where "go install" would.
BINDIR ?= $(if $(PREFIX),$(PREFIX)/bin,$(or $(shell $(GO) env GOBIN),$(shell $(GO) env GOPATH)/bin))

.PHONY: build install demo test clients model reference race fuzz soak lint bench completions marketplace snapshot test-snapshot clean

build:
	$(BUILD) -o bin/ ./cmd/...

# A copy starts faster than the linker's own file, which Linux caches in smaller pieces.
install:
	$(BUILD) -o bin/install/ ./cmd/...
	@mkdir -p '$(BINDIR)'
	install -m 755 bin/install/* '$(BINDIR)/'
	@echo 'Installed stet, stet-hook and stet-mcp in $(BINDIR).'
	@case ":$$PATH:" in *:'$(BINDIR)':*) ;; *) echo 'That is not on your PATH; add it with: export PATH="$(BINDIR):$$PATH"' ;; esac

demo: build
	@sh scripts/demo.sh '$(CURDIR)/bin'
	@printf '\nThe judge shows images, code, audio and live pages side by side. Try it with: bin/stet demo\n'
	@if [ -t 0 ] && [ -t 1 ]; then printf 'Open it now? [y/N] '; read -r yes; case $$yes in [yY]*) bin/stet demo ;; esac; fi

test: clients
	$(GO) test -timeout 30m $(TESTFLAGS) ./...
	@[ -n "$$STET_TEST_MODEL" ] || echo 'Skipped the tests that need the sentence model; "make model" fetches it.'

clients:
	@sh internal/testing/e2e/install-clients.sh

model:
	@dir=$$(STET_MODEL_DIR= STET_HOME='$(CURDIR)/.tools' $(GO) run ./internal/testing/getmodel) && ln -sfn "$$dir" .tools/model

# What the neural benchmark is timed against.
reference: .tools/reference/installed
.tools/reference/installed: internal/testing/bench/requirements.txt
	python3 -m venv .tools/reference
	.tools/reference/bin/pip install -q -r $<
	@touch $@

race:
	@GO='$(GO)' sh scripts/race.sh $(TESTFLAGS)

fuzz:
	@GO='$(GO)' sh scripts/fuzz.sh '$(FUZZTIME)' $(PACKAGES)

soak:
	$(GO) test -count=1 -timeout 0 -v ./internal/testing/soak -soak $(SOAKTIME)

lint:
	$(GO) vet ./...
	GOOS=darwin $(GO) vet ./...
	GOOS=windows $(GO) vet ./...
	golangci-lint run ./...
	sh scripts/lint-page.sh

bench: clients model reference
	$(BUILD) -o bin/bench/ ./cmd/... ./internal/testing/bench/...
	@mkdir -p bin/bench-installed
	install -m 755 bin/bench/* bin/bench-installed/
	bin/bench/bench -bin bin/bench-installed $(BENCHFLAGS)

completions:
	@mkdir -p bin/completions
	$(BUILD) -o bin/ ./cmd/stet
	bin/stet completion bash >bin/completions/stet.bash
	bin/stet completion zsh >bin/completions/_stet
	bin/stet completion fish >bin/completions/stet.fish

# The plugin and its listing as a release ships them, with the release's version.
marketplace:
	rm -rf bin/marketplace
	mkdir -p bin/marketplace
	cp -R .claude-plugin plugin bin/marketplace
	sed 's/"version": "[^"]*"/"version": "$(PLUGIN_VERSION)"/' plugin/.claude-plugin/plugin.json >bin/marketplace/plugin/.claude-plugin/plugin.json

snapshot:
	goreleaser release --snapshot --clean

test-snapshot: snapshot
	$(GO) test -count=1 $(TESTFLAGS) ./internal/testing/install -run Snapshot -dist '$(CURDIR)/dist'

clean:
	rm -rf bin dist .tools
