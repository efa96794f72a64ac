# The thesis's two analyses, on the textbook programs or by a user's copy of the original functions.

standardised <- function(x, y = NULL) {
  if (is.null(y)) return(list(X = as.vector(scale(x)), n = length(x)))
  pooled <- sqrt(sum((x - mean(x))^2, (y - mean(y))^2) / (length(x) + length(y) - 2))
  centre <- mean(c(x, y))
  list(y1 = (x - centre) / pooled, y2 = (y - centre) / pooled, N1 = length(x), N2 = length(y))
}

textbook_evidence <- function(models, x, y = NULL) {
  data <- standardised(x, y)
  lapply(models, function(path) both_estimates(thesis_run(path, data), data))
}

# `objects` gives, for each name in the file `rdata`, the entry of `models` that it stands for.
original_evidence <- function(models, script, rdata, objects, x, y = NULL) {
  data <- standardised(x, y)
  name <- if (is.null(y)) "bayesian.normality" else "bayesian.ttest.mixtures"
  workspace <- new.env(parent = globalenv())

  # The functions read and write their working folder, and leave a sink open when they fail.
  folder <- tempfile()
  dir.create(folder)
  before <- list(folder = setwd(folder), sinks = sink.number())
  on.exit({
    while (sink.number() > before$sinks) sink()
    setwd(before$folder)
    unlink(folder, recursive = TRUE)
  })
  save_models(lapply(objects, function(model) models[[model]]), rdata)
  source(script, local = workspace)
  if (!is.function(workspace[[name]])) stop(basename(script), " does not define ", name)
  samples <- unname(data[names(data) %in% c("X", "y1", "y2")])
  printed <- utils::capture.output(entries <- do.call(workspace[[name]], c(samples, TRUE, TRUE)))

  # Entries are told apart by their programs, since the original swaps two labels.
  fits <- entries[endsWith(names(entries), ".fit")]
  programs <- vapply(fits, function(fit) fit@model_name, "")
  estimates <- lapply(models, function(path) {
    label <- names(fits)[programs == load_model(path)@model_name]
    if (length(label) != 1) stop(name, " does not return one fit of each model in ", rdata)
    bridge <- entries[[sub("fit$", "bridge", label)]]
    both_estimates(list(fit = fits[[label]], bridge = bridge), data)
  })
  lines <- grep("^### Log BF.0 equals", printed, value = TRUE)
  if (length(lines) != length(models) - 1) stop(name, " does not print the thesis's lines")
  list(estimates = estimates, printed = as.list(as.numeric(sub(".* equals", "", lines))))
}
