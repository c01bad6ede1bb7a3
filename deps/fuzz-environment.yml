# Clang and libFuzzer. scripts/fuzz installs them into .deps/fuzz.
channels: [conda-forge]
dependencies:
  - clang=20
  - clangxx=20
  - compiler-rt=20
