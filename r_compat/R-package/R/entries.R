new_fit <- function(model) {
  draws <- do.call(cbind, lapply(model$draws, as.double))
  dimnames(draws) <- list(iterations = NULL, parameters = colnames(draws))
  structure(list(model = model$name, draws = draws), class = "bayescheck_fit")
}

as.matrix.bayescheck_fit <- function(x, pars = colnames(x$draws), include = TRUE, ...) {
  unknown <- setdiff(pars, c(colnames(x$draws), sub("\\[.*", "", colnames(x$draws))))
  if (length(unknown) > 0) {
    stop(
      "There is no parameter ", unknown[1], ". Choose from ", toString(colnames(x$draws)), ".",
      call. = FALSE
    )
  }
  columns_of <- function(name) {
    which(colnames(x$draws) == name | startsWith(colnames(x$draws), paste0(name, "[")))
  }
  named <- unlist(lapply(pars, columns_of))
  x$draws[, if (include) named else -named, drop = FALSE]
}

as.data.frame.bayescheck_fit <- function(x, ...) as.data.frame(as.matrix(x, ...))

as.array.bayescheck_fit <- function(x, ...) {
  draws <- as.matrix(x, ...)
  labels <- list(iterations = NULL, chains = "chain:1", parameters = colnames(draws))
  array(draws, c(nrow(draws), 1, ncol(draws)), labels)
}

as_draws.bayescheck_fit <- function(x, ...) posterior::as_draws_matrix(x$draws)

summary.bayescheck_fit <- function(object, pars = colnames(object$draws),
                                   probs = c(0.025, 0.25, 0.5, 0.75, 0.975), ...) {
  describe <- function(x) c(mean = mean(x), sd = stats::sd(x), stats::quantile(x, probs))
  table <- t(apply(as.matrix(object, pars), 2, describe))
  names(dimnames(table)) <- NULL
  list(summary = table)
}

print.bayescheck_fit <- function(x, pars = colnames(x$draws),
                                 probs = c(0.025, 0.25, 0.5, 0.75, 0.975), digits_summary = 2,
                                 include = TRUE, ...) {
  cat("Posterior of the model \"", x$model, "\": ", nrow(x$draws), " draws.\n\n", sep = "")
  print(round(summary(x, colnames(as.matrix(x, pars, include)), probs)$summary, digits_summary))
  invisible(x)
}

new_bridge <- function(model) {
  structure(
    c(model[c("logml", "niter", "mcse_logml")], method = "mixture"),
    class = c("bayescheck_bridge", "bridge")
  )
}

# To first order, the standard error of a log is the coefficient of variation.
error_measures.bayescheck_bridge <- function(bridge_object, ...) {
  cv <- bridge_object$mcse_logml
  list(re2 = cv^2, cv = cv, percentage = paste0(signif(100 * cv, 2), "%"))
}

summary.bayescheck_bridge <- function(object, ...) {
  errors <- error_measures(object)
  data.frame(
    Logml_Estimate = object$logml, Relative_Mean_Squared_Error = errors$re2,
    Coefficient_of_Variation = errors$cv, Percentage_Error = errors$percentage,
    Method = object$method, Repetitions = 1
  )
}
