- id: stet-check
  name: stet check
  description: Refuse a commit that adds a line which breaks a rule. Needs stet on PATH.
  entry: stet check --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
