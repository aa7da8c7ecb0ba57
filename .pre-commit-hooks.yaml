# One process for all files: it follows values from one to another.
- id: cublas-lint
  name: cublas-lint
  description: Finds misuse of NVIDIA cuBLAS. Builds itself on its first run.
  language: script
  entry: tools/dev lint
  types_or: [c, c++, cuda]
  require_serial: true

- id: cublas-lint-system
  name: cublas-lint
  description: Finds misuse of NVIDIA cuBLAS, with the cublas-lint on PATH.
  language: system
  entry: cublas-lint
  types_or: [c, c++, cuda]
  require_serial: true
