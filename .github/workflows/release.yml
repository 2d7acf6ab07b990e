name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64, binary: lookout }
          - { os: ubuntu-22.04-arm, name: linux-aarch64, binary: lookout }
          - { os: macos-14, name: macos-aarch64, binary: lookout }
          - { os: windows-2022, name: windows-x86_64, binary: lookout.exe }
    runs-on: ${{ matrix.os }}
    env:
      BINARY: ${{ matrix.binary }}
      NAME: lookout-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: rustup default 1.100.1 && cargo build --release --locked
      - name: Call a file tool and a GeoIP tool
        run: |
          "target/release/$BINARY" call list_dir path=src
          "target/release/$BINARY" call lookup_ip ips=8.8.8.8
      - if: runner.os == 'Windows'
        run: cargo test --release --locked --test windows
      - name: Pack
        run: |
          npm install --global @anthropic-ai/mcpb@2.1.2
          mkdir dist
          tar -czf "dist/$NAME.tar.gz" README.md LICENSE-MIT LICENSE-APACHE -C target/release "$BINARY"
          packaging/mcpb "target/release/$BINARY" "dist/$NAME.mcpb"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft ./*
        env:
          GH_TOKEN: ${{ github.token }}
