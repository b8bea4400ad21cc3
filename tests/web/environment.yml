# For the tests that need a real browser or notebook, and for checking their code and notebook/warplens.py.
name: warplens-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytest
  - selenium
  - pillow
  - jupyterlab
  - websocket-client
  - mypy
