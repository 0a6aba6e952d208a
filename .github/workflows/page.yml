# Builds udonasm.html, with the API list in it, for the other workflows.
name: Page
on: workflow_call
permissions:
  contents: read
env:
  RUSTUP_TOOLCHAIN: "1.95"
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --no-self-update
      - run: cargo run --locked --release -- api install
      - run: .ci/web target/release/udonasm "$(target/release/udonasm api path)"
        env:
          CHROMIUM: google-chrome
      - uses: actions/upload-artifact@v6
        with:
          name: page
          path: web/dist/udonasm.html
          if-no-files-found: error
