# A real language-model server for the tests, and what converts a model for it. `scripts/models --chat` installs it into
# .deps/llama.
channels: [conda-forge]
dependencies:
  - llama.cpp=9222=cpu*
  - python=3.11
  - numpy=2.4
  - onnx=1.22.0
  - gguf=0.17.1
  - safetensors
