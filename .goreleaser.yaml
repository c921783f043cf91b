# "make snapshot" builds all of this into dist/, and publishes nothing.
version: 2
project_name: stet

before:
  hooks:
    - make completions
    - make marketplace PLUGIN_VERSION={{ .Version }}

builds:
  - &build
    id: stet
    binary: stet
    main: ./cmd/stet
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=auto] # whatever GOFLAGS says
    # A snapshot has no tag of its own, and reports what the go command recorded.
    ldflags: ["-s -w {{ if not .IsSnapshot }}-X stet/internal/buildinfo.tag={{ .Tag }}{{ end }}"]
  - <<: *build
    id: stet-hook
    binary: stet-hook
    main: ./cmd/stet-hook
  - <<: *build
    id: stet-mcp
    binary: stet-mcp
    main: ./cmd/stet-mcp

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - docs
      - { src: bin/marketplace/plugin, dst: plugin }
      - { src: bin/marketplace/.claude-plugin, dst: .claude-plugin }
      - src: bin/completions/*
        dst: completions
        strip_parent: true

nfpms:
  - formats: [deb]
    maintainer: The stet authors
    description: |-
      Notes, rules and a gate for coding agents
      Keeps what agents learn and what people decide as plain text in a
      repository, and hands it over at the moment it matters.
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/stet/copyright }
      - { src: bin/completions/stet.bash, dst: /usr/share/bash-completion/completions/stet }
      - { src: bin/completions/_stet, dst: /usr/share/zsh/vendor-completions/_stet }
      - { src: bin/completions/stet.fish, dst: /usr/share/fish/vendor_completions.d/stet.fish }
      - { src: bin/marketplace, dst: /usr/share/stet, type: tree }

checksum:
  name_template: checksums.txt

# By time, so that dpkg takes a later snapshot for an upgrade.
snapshot:
  version_template: "{{ incpatch .Version }}-snapshot.{{ .Timestamp }}"

changelog:
  disable: true
