# One process for all files: it follows values from one to another.
- id: cublas-lint
  name: cublas-lint
  description: Finds misuse of NVIDIA cuBLAS. Sets itself up, from a wheel or from source.
  language: script
  entry: tools/packaging/hook.sh
  types_or: [c, c++, cuda]
  require_serial: true

- id: cublas-lint-system
  name: cublas-lint
  description: Finds misuse of NVIDIA cuBLAS, with the cublas-lint on PATH.
  language: system
  entry: cublas-lint
  types_or: [c, c++, cuda]
  require_serial: true
