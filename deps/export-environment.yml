# What turns downloaded weights into ONNX files. scripts/models installs it into .deps/export.
channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy=2.4
  - onnx=1.22.0
