# For training, and for writing the reference that tests compare with. `scripts/models --train-env` installs it and
# train-requirements.txt into .deps/train; ordinary set-up does not.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch-cpu=2.9.1
  - transformers=5.9.0
  - scikit-learn=1.8.0
  - numpy=2.4
  - pip
