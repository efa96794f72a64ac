# R, CmdStan and Python in one environment, for `bayescheck validate` and the tests that need them:
#   micromamba create -f environment.yml && micromamba run -n bayescheck pip install ".[test]"
name: bayescheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - rpy2
  - cmdstan
  - cxx-compiler
  - make
  # R 4.5's build of the RcppParallel below cannot compile rstan's models.
  - r-base=4.4
  - r-rstan
  - r-bh
  - r-rcppeigen
  # With later versions rstan fails to load, for want of a TBB symbol.
  - r-rcppparallel<5.1.10
  # The version that bayescheck.bridge_sampler mirrors.
  - r-bridgesampling=1.2_1
  - r-bayesfactor
  - r-diptest
  - r-moments
  - r-nortest
  - r-reticulate
  - r-posterior
  # R CMD check needs it, and rstan prints notes without it.
  - r-codetools
