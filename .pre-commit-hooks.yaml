- id: sallyport
  name: Sallyport scan
  description: Finds secrets, prompt injection and malicious code in the changes that the commit would hold.
  entry: sallyport scan --pre-commit --
  language: node
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0
- id: sallyport-check
  name: Sallyport check
  description: Audits the workflows for paths from a stranger's text to their secrets.
  entry: sallyport check
  language: node
  files: ^\.github/|(^|/)action\.ya?ml$|^\.claude/
  pass_filenames: false
