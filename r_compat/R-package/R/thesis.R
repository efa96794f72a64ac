bayesian.normality <- function(data, bf10 = TRUE, Log = FALSE, standardize = TRUE) {
  run_analysis(
    "normality", list(data = data), bf10 = as_flag(bf10, "bf10"), log = as_flag(Log, "Log"),
    standardize = as_flag(standardize, "standardize")
  )
}

bayesian.ttest.mixtures <- function(group1Data, group2Data, bf10 = TRUE, log = FALSE) {
  run_analysis(
    "ttest", list(group1Data = group1Data, group2Data = group2Data),
    bf10 = as_flag(bf10, "bf10"), log = as_flag(log, "log")
  )
}

run_analysis <- function(analysis, columns, ...) {
  columns <- Map(as_numbers, columns, names(columns))
  options <- list(...)
  reply <- call_python(
    analysis, columns, options,
    seed = sample.int(.Machine$integer.max, 1),
    digits = as.integer(getOption("digits")), scipen = as.integer(getOption("scipen", 0))
  )
  if (!is.null(reply$error)) stop(reply$error, call. = FALSE)
  for (note in reply$warnings) warning(note, call. = FALSE)
  cat(reply$text)
  labels <- names(reply$models)
  c(
    stats::setNames(lapply(reply$models, new_fit), paste0(labels, ".fit")),
    stats::setNames(lapply(reply$models, new_bridge), paste0(labels, ".bridge"))
  )
}

as_flag <- function(value, name) {
  flag <- if (is.atomic(value) && length(value) == 1) as.logical(value) else NA
  if (is.na(flag)) stop(name, " must be TRUE or FALSE.", call. = FALSE)
  flag
}

as_numbers <- function(values, name) {
  refuse <- function(...) stop(name, " ", ..., call. = FALSE)
  if (is.factor(values)) {
    refuse(
      "is a factor, and a factor's codes are not measurements. ",
      "If its labels are numbers, pass as.numeric(as.character(x))."
    )
  }
  if (is.null(values)) refuse("is NULL. Is the column's name spelled correctly?")
  if (is.data.frame(values)) refuse("is a data frame. Pass one of its columns, as in frame$score.")
  if (!is.numeric(values)) refuse("holds ", class(values)[1], " values, not numbers.")
  # scale() returns a matrix of one column.
  if (sum(dim(values) > 1) > 1) {
    refuse("must be one column of numbers, but is ", paste(dim(values), collapse = " x "), ".")
  }
  numbers <- as.double(values)
  # Also catches the user-defined missing values of an SPSS file, which are stored as numbers.
  numbers[as.vector(is.na(values))] <- NaN
  as.array(numbers)
}
