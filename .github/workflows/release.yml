# Builds archives, wheels and npm packages. For a tag, they become a GitHub release, from which the
# action and the pre-commit hook take their binary. Nothing is published to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6

      # On Linux this builds in an old image, so the binary runs wherever glibc 2.28 does.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out dist

      - name: Try the binary and pack it
        shell: bash
        env:
          TARGET: ${{ matrix.target }}
        run: |
          name=truthmark-$TARGET
          mkdir "$name"
          cp "target/$TARGET/release/truthmark" LICENSE README.md CHANGELOG.md "$name"
          "$name/truthmark" check
          "$name/truthmark" generate man > "$name/truthmark.1"
          for shell in bash zsh fish powershell; do
            "$name/truthmark" generate completions "$shell" > "$name/completions.$shell"
          done
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      - uses: actions/upload-artifact@v6
        with:
          name: truthmark-${{ matrix.target }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true

      - name: Pack for npm, and list the wheels
        run: |
          mkdir binaries
          for archive in dist/*.tar.gz; do tar -xzf "$archive" -C binaries; done
          unzip -q dist/*.zip -d binaries
          TRUTHMARK=binaries/truthmark-x86_64-unknown-linux-gnu/truthmark node --test npm/pack.test.js
          node npm/pack.js binaries dist
          python3 packaging/prebuilt.py manifest dist

      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: dist

      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." dist/*
