name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      UV_PYTHON: ${{ matrix.python }}
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Linux'
        # As root, the script installs Qt's libraries without asking.
        run: sudo bash -c 'source scripts/prepare && need_libraries "${for_drawing[@]}"' && .ci/run
      - if: runner.os != 'Linux'
        run: uv run --frozen pytest
      - name: The wheel runs outside the checkout
        shell: bash
        run: |
          uv build --wheel --out-dir "$RUNNER_TEMP/wheel"
          cd "$RUNNER_TEMP"
          uv tool run --from wheel/*.whl fitlens run cv --language zh --figure cv.png
