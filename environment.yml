# All that builds nimbit with CUDA on any Linux with glibc 2.28 or later, without root.
# ./dev creates it in .cache/conda where it is needed. By hand: conda env create -f environment.yml
name: nimbit
channels:
  - conda-forge
dependencies:
  - gxx=14
  - binutils
  - sysroot_linux-64=2.28
  - cmake>=3.22
  - ninja
  - pkg-config
  # CUDA 12 serves every driver from version 525 on.
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-nvrtc-dev
  - cli11
  - fmt
  - gmp
  - isl
  - libflint
  - libhwy
  - libpng
  - nlohmann_json
  - primesieve
  - xxhash
  - zlib
  # pkg-config finds Cairo only beside the three that follow it.
  - cairo
  - expat
  - freetype
  - xorg-xorgproto
  # The oldest Python whose stable ABI nanobind can use.
  - python=3.12
  - pip
