- id: advisee-check
  name: advisee check
  description: Find dead rules, conflicts, gaps in tables and broken invariants in policies.
  entry: advisee check --skip-bases
  language: python
  require_serial: true
  files: \.(advice|prudens)$
