# bridgesampling on the test posterior of validation/bridge.py.

bridge_test_posterior <- function(draws, lb, ub, ...) {
  colnames(draws) <- names(lb) <- names(ub) <- c("share", "size", "shift")
  kernel <- function(p, data) {
    2 * log(p[[1]]) + 8 * log1p(-p[[1]]) + 3 * log(p[[2]]) - p[[2]] - 3 * log1p(p[[3]]^2 / 5)
  }
  bridgesampling::bridge_sampler(
    draws, log_posterior = kernel, data = NULL, lb = lb, ub = ub, silent = TRUE, ...
  )
}

bridge_runs <- function(draws, lb, ub) {
  sapply(c("normal", "warp3"), simplify = FALSE, function(method) {
    run <- unclass(bridge_test_posterior(draws, lb, ub, method = method))
    run[names(run) %in% c("logml", "mcse_logml", "method")]
  })
}

bridge_internals <- function(draws, lb, ub, prior) {
  normal <- bridge_test_posterior(draws, lb, ub, method = "normal", use_neff = FALSE)
  warp3 <- bridge_test_posterior(draws, lb, ub, method = "warp3", use_neff = FALSE)
  weighted <- bridge_test_posterior(draws, lb, ub, method = "normal", use_neff = TRUE)
  # The effective size that use_neff stands for: the median over the unbounded parameters.
  late <- utils::tail(draws, length(weighted$q11))
  neff <- median(coda::effectiveSize(cbind(qnorm(late[, 1]), log(late[, 2]), late[, 3])))
  inputs <- function(run, neff = NULL) {
    c(unclass(run)[c("logml", "q11", "q12", "q21", "q22")], list(neff = neff))
  }
  errors <- bridgesampling::error_measures(normal)
  list(
    runs = list(
      normal = inputs(normal), warp3 = inputs(warp3),
      "normal with use_neff" = inputs(weighted, neff)
    ),
    re2 = errors$re2, cv = errors$cv, bf = bridgesampling::bf(normal, warp3)$bf,
    post_prob = bridgesampling::post_prob(normal, warp3, prior_prob = prior)[[1]]
  )
}
