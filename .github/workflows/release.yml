# Pushing a tag such as v0.1.0 drafts a release with a binary for each platform.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15, target: x86_64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: skribe${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - run: cargo +1.95 build --release --locked --bin skribe --target "$TARGET"
      - name: Run the example project
        if: matrix.target != 'x86_64-apple-darwin'
        run: target/"$TARGET"/release/"$BINARY" -C testdata/example test
      - name: Pack
        run: |
          mkdir skribe
          cp target/"$TARGET"/release/"$BINARY" README.md LICENSE-* skribe
          tar -czf "skribe-$GITHUB_REF_NAME-$TARGET.tar.gz" skribe
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: skribe-*.tar.gz

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum skribe-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." skribe-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
