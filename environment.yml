# Python and Pango without a compiler, on Windows, macOS or Linux. In this folder:
#   conda env create -f environment.yml
name: pcareport
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pango
  - pip
  - pip:
      - --prefer-binary
      - .[parquet,stats]
