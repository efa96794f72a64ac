python_folder <- function() file.path(tools::R_user_dir("bayescheck", "data"), "python")

private_python <- function() file.path(python_folder(), "bin", "python")

install_python <- function(source, python = NULL) {
  # An absolute path, so that pip can never take it for the name of a package on an index.
  source <- normalizePath(source, mustWork = FALSE)
  is_wheel <- endsWith(source, ".whl") && file.exists(source)
  if (!is_wheel && !file.exists(file.path(source, "pyproject.toml"))) {
    stop(source, " is neither a clone of bayescheck nor a wheel.", call. = FALSE)
  }
  if (is.null(python)) python <- find_python()
  run <- function(program, ...) {
    if (system2(program, shQuote(c(...))) != 0) {
      stop("Installing the Python side failed: see the messages above.", call. = FALSE)
    }
  }
  run(path.expand(python), "-m", "venv", "--clear", python_folder())
  run(private_python(), "-m", "pip", "install", "--quiet", source)
  invisible(private_python())
}

find_python <- function() {
  on_path <- Sys.which(c("python3", paste0("python3.", 11:14)))
  for (python in c(on_path[nzchar(on_path)], reticulate::virtualenv_starter(">=3.11"))) {
    too_old <- "import sys; sys.exit(sys.version_info < (3, 11))"
    if (system2(python, c("-c", shQuote(too_old))) == 0) return(python)
  }
  stop("bayescheck needs Python 3.11 or later: see https://www.python.org.", call. = FALSE)
}

python_side <- function() {
  chosen <- reticulate::py_available() || nzchar(Sys.getenv("RETICULATE_PYTHON"))
  if (!chosen) {
    # Left to itself, reticulate would download a Python that has no bayescheck.
    if (!file.exists(private_python())) {
      stop(
        "bayescheck has no Python yet. Run bayescheck::install_python(\"path/to/clone\") once.",
        call. = FALSE
      )
    }
    reticulate::use_python(private_python(), required = TRUE)
  }
  tryCatch(reticulate::import("bayescheck_r.r_package"), error = function(condition) {
    stop(
      "The Python that this R session uses cannot load bayescheck. Install it there with pip, ",
      "or restart R without RETICULATE_PYTHON and call bayescheck before other Python code.\n",
      conditionMessage(condition), call. = FALSE
    )
  })
}

call_python <- function(...) {
  answer <- python_side()$answer
  tryCatch(answer(...), error = function(condition) {
    stop("bayescheck failed in Python: ", conditionMessage(condition), call. = FALSE)
  })
}
