# Builds and tests the wheels and the standalone tarball. For a tag, it attaches
# them to a draft release, which a maintainer then publishes.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    # Later images forbid the user namespace in which the test runs.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/wheel
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            build/wheels/*.whl
            build/packages/cublas-lint-standalone-*.tar.gz
          if-no-files-found: error

  attach:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Check that the tag names the version that was built
        run: ls wheels/cublas_lint-"${GITHUB_REF_NAME#v}"-*.whl
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag wheels/* packages/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
