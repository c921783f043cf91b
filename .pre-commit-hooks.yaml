- id: stet-check
  name: stet check
  description: Refuse a commit that adds a line which breaks a rule. Needs stet on PATH.
  entry: stet check --pre-commit
  args: ["--"]
  language: system
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
