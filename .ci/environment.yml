name: warplens-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22
  - clang-tools=22
  - shellcheck
  - ruff
  - eslint
