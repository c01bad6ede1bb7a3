# Programs for tests and lint. `scripts/setup --dev` installs them into .deps/dev, then dev-requirements.txt.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - docker-compose=5.5.1
  - kafkacat=1.7.1
  - shellcheck=0.11.0
  - strace=7.2
