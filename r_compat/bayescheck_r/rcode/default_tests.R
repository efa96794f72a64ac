# The default Bayes factors of BayesFactor, and the classical tests.

# Evaluates `test`, and notes whether BayesFactor said that it approximated.
log_bf <- function(test, pick = function(bf) bf[1]) {
  approximated <- FALSE
  note <- function(condition) {
    approximated <<- approximated || grepl("approximation", conditionMessage(condition))
    invokeRestart("muffleMessage")
  }
  table <- BayesFactor::extractBF(pick(withCallingHandlers(test, message = note)), logbf = TRUE)
  list(log_bf = table$bf, error = table$error, approximated = approximated)
}

directed <- function(test, limit = Inf, null = 0, lowest = -limit) {
  list(
    "two-sided" = log_bf(test(NULL)),
    greater = log_bf(test(c(null, limit))),
    less = log_bf(test(c(lowest, null)))
  )
}

# BayesFactor does not always say when it approximates. `exact` answers stand beside those.
with_exact <- function(answers, exact) {
  for (name in names(exact)) {
    answers[[name]]$approximated <- TRUE
    answers[[name]]$exact <- exact[[name]]
  }
  answers
}

default_ttest <- function(x, y, paired, interval) {
  test <- function(range) BayesFactor::ttestBF(x, y, paired = paired, nullInterval = range)
  answers <- directed(test)
  answers[["interval null"]] <- log_bf(test(interval), function(bf) bf[2] / bf[1])
  classical <- t.test(x, y, paired = paired, var.equal = TRUE)
  t <- classical$statistic[[1]]
  size <- if (paired) length(x) else 1 / (1 / length(x) + 1 / length(y))
  exact <- exact_ttest(t, classical$parameter[[1]], size, interval)
  # At smaller t the far tail, against the observed direction, is inexact without notice.
  doubtful <- vapply(answers, function(answer) answer$approximated, NA) | abs(t) > 5
  doubtful[[if (t > 0) "less" else "greater"]] <- TRUE
  with_exact(answers, exact[names(which(doubtful))])
}

default_correlation <- function(x, y) {
  test <- function(range) BayesFactor::correlationBF(x, y, rscale = 1, nullInterval = range)
  answers <- directed(test, limit = 1)
  exact <- exact_correlation(cor(x, y), length(x))
  if (is.na(answers[["two-sided"]]$log_bf)) {
    exact[["two-sided"]] <- log_sum_exp(unlist(exact)) - log(2)
  }
  with_exact(answers, exact)
}

default_regression <- function(y, predictors) {
  frame <- data.frame(y = y, x = predictors)
  list("against the null" = log_bf(
    BayesFactor::lmBF(reformulate(names(frame)[-1], "y"), frame, progress = FALSE)
  ))
}

# BayesFactor's prior is logistic on the log odds. At p = 1/2 and scale 1 that is Beta(1, 1).
default_binomial <- function(k, n) {
  test <- function(range) BayesFactor::proportionBF(k, n, 0.5, rscale = 1, nullInterval = range)
  directed(test, limit = 1, null = 0.5, lowest = 0)
}

# A test is NULL for a sample outside the range that R's function covers.
classical_tests <- function(x, tests) {
  functions <- list(
    shapiro_wilk = shapiro.test, dip = diptest::dip.test, skewness = moments::agostino.test,
    kurtosis = moments::anscombe.test, lilliefors = nortest::lillie.test
  )
  sapply(tests, simplify = FALSE, function(name) {
    if (name == "skewness" && length(x) > 46340) return(NULL)
    result <- suppressWarnings(functions[[name]](x))
    list(statistic = rev(result$statistic)[[1]], p_value = result$p.value[[1]])
  })
}
