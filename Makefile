GO      ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD    = CGO_ENABLED=0 $(GO) build -trimpath -ldflags '-s -w -X stet/internal/buildinfo.Version=$(VERSION)'

# Where "make install" puts the binaries: PREFIX/bin if given, else where "go install" would.
BINDIR ?= $(if $(PREFIX),$(PREFIX)/bin,$(or $(shell $(GO) env GOBIN),$(shell $(GO) env GOPATH)/bin))

.PHONY: build install demo test clients lint bench clean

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
	$(GO) test $(TESTFLAGS) ./...

clients:
	@sh internal/e2e/install-clients.sh

lint:
	$(GO) vet ./...
	GOOS=darwin $(GO) vet ./...
	GOOS=windows $(GO) vet ./...
	golangci-lint run ./...
	sh scripts/lint-page.sh

bench:
	$(BUILD) -o bin/bench/ ./cmd/... ./internal/bench/...
	@mkdir -p bin/bench-installed
	install -m 755 bin/bench/* bin/bench-installed/
	bin/bench/bench -bin bin/bench-installed $(BENCHFLAGS)

clean:
	rm -rf bin .tools
