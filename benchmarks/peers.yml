# The peers that only the benchmarks need. In the environment of environment.yml:
#   micromamba install -f benchmarks/peers.yml
channels:
  - conda-forge
  - nodefaults
dependencies:
  - r-base=4.4
  - r-bayestestr
  - r-rmarkdown
  - pip:
      - pingouin
