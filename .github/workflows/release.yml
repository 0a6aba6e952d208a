name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  RUSTUP_TOOLCHAIN: "1.95"
jobs:
  page:
    uses: ./.github/workflows/page.yml
  build:
    needs: page
    strategy:
      matrix:
        include:
          - runner: windows-latest
          - runner: macos-latest
          - runner: macos-15-intel
          # A binary needs a glibc as new as the one that it was built with.
          - runner: ubuntu-latest
            container: rust:1.95-bookworm
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - uses: actions/download-artifact@v7
        with: { name: page, path: web/dist }
      - run: .ci/release dist "$GITHUB_REF_NAME"
        env:
          UDONASM_PAGE: web/dist/udonasm.html
      - run: .ci/archive dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: { merge-multiple: true }
      - run: sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" udonasm-* udonasm.html --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
