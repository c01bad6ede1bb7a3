# For the Python pipeline that the fleet is compared with. scripts/bench installs it and bench-requirements.txt into
# .deps/bench.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
