# Installs the R package and gives it its Python:  Rscript r_compat/install.R [WHEEL]

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1])
# Rscript writes each space in the script's path as ~+~.
here <- dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE)))
source <- c(commandArgs(trailingOnly = TRUE), dirname(here))[1]

# A fresh R has no personal library, and a script cannot be asked whether to create one.
if (file.access(.libPaths()[1], mode = 2) != 0) {
  personal <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1])
  dir.create(personal, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(personal, .libPaths()))
}

is_missing <- function(package) !nzchar(system.file(package = package))
needed <- Filter(is_missing, c("bridgesampling", "reticulate"))
if (length(needed) > 0) {
  install.packages(needed, repos = sub("@CRAN@", "https://cloud.r-project.org", getOption("repos")))
}

# install.packages() reports a failure as a mere warning.
withCallingHandlers(
  install.packages(file.path(here, "R-package"), repos = NULL, type = "source"),
  warning = function(condition) stop(conditionMessage(condition), call. = FALSE)
)
bayescheck::install_python(source)

# Not every Python can be embedded in R, and now is the time to find out.
invisible(capture.output(bayescheck::bayesian.normality(nhtemp)))
message("Installed. In R, write library(bayescheck).")
