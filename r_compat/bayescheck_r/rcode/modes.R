# The evidence of a posterior with several modes, from rstan and bridgesampling alone.
#
# A chain neither finds every mode nor weights the modes by their mass. So we climb to the modes
# from many starts, run a chain from each, divide the parameter space into one cell for each mode,
# bridge each cell by itself, and add the cells up.

log_sum_exp <- function(x) max(x) + log(sum(exp(x - max(x))))

log_density <- function(fit, point) {
  tryCatch(rstan::log_prob(fit, point), error = function(condition) -Inf)
}

# A fit's draws on the unconstrained scale, one to a row.
unconstrained_draws <- function(fit, rows = TRUE) {
  template <- rstan::get_inits(fit)[[1]]
  draws <- as.matrix(fit)[rows, , drop = FALSE]
  owner <- factor(sub("\\[.*", "", colnames(draws)), names(template))
  unconstrain <- function(draw) {
    values <- Map(function(shape, value) replace(shape, TRUE, value), template, split(draw, owner))
    rstan::unconstrain_pars(fit, values)
  }
  do.call(rbind, apply(draws, 1, unconstrain, simplify = FALSE))
}

# A mode with its Laplace approximation, or NULL where the climb fails.
climb <- function(fit, start) {
  attempt_climb <- function() {
    top <- optim(
      start, function(point) -log_density(fit, point),
      function(point) -rstan::grad_log_prob(fit, point),
      method = "BFGS", hessian = TRUE, control = list(maxit = 500, reltol = 1e-12)
    )
    root <- chol(top$hessian)
    mass <- -top$value - sum(log(diag(root)))
    list(point = top$par, height = -top$value, root = root, mass = mass)
  }
  tryCatch(attempt_climb(), error = function(condition) NULL)
}

squared_distance <- function(mode, points) colSums((mode$root %*% (t(points) - mode$point))^2)

# The distinct modes that carry any weight, the heaviest first, and the one that `fit` ended in.
find_modes <- function(fit, last_draw, starts) {
  climbs <- lapply(rep_len(c(0.5, 1, 2), starts), function(sd) {
    climb(fit, rnorm(length(last_draw), sd = sd))
  })
  climbs <- Filter(Negate(is.null), climbs)
  if (length(climbs) == 0) stop("no mode of the posterior could be found")
  masses <- vapply(climbs, function(mode) mode$mass, 0)
  heavy <- climbs[order(-masses)][sort(masses, decreasing = TRUE) > max(masses) - 10]
  distinct <- list()
  for (mode in Filter(Negate(is.null), c(heavy, list(climb(fit, last_draw))))) {
    seen <- vapply(distinct, function(other) squared_distance(other, rbind(mode$point)) < 1, NA)
    if (!any(seen)) distinct <- c(distinct, list(mode))
  }
  distinct
}

# Each point belongs to the mode under whose approximation, given heavy tails, it is likeliest.
cell_of <- function(modes, points) {
  score <- function(mode) {
    mode$height - (4 + ncol(points)) / 2 * log1p(squared_distance(mode, points) / 4)
  }
  max.col(matrix(vapply(modes, score, numeric(nrow(points))), nrow(points)), "first")
}

chain_from <- function(fit, data, mode, draws) {
  unconstrained_draws(suppressWarnings(rstan::sampling(
    rstan::get_stanmodel(fit), data = data, init = list(rstan::constrain_pars(fit, mode$point)),
    chains = 1, warmup = 500, iter = 500 + draws, refresh = 0, control = list(adapt_delta = 0.9)
  )))
}

# One estimate of the log integral of exp(`density`) from each stretch of the draws.
bridge_batches <- function(points, density, batches) {
  colnames(points) <- paste0("u", seq_len(ncol(points)))
  unbounded <- setNames(rep(Inf, ncol(points)), colnames(points))
  vapply(split(seq_len(nrow(points)), cut(seq_len(nrow(points)), batches)), function(rows) {
    bridgesampling::bridge_sampler(
      points[rows, , drop = FALSE], log_posterior = function(point, data) density(point),
      data = NULL, lb = -unbounded, ub = unbounded, silent = TRUE
    )$logml
  }, 0)
}

# The same after asinh has drawn in the heavy tails that a normal proposal cannot follow.
tamed_batches <- function(points, density, batches) {
  centre <- apply(points, 2, median)
  width <- 2 * apply(points, 2, mad)
  tamed <- function(point) density(centre + width * sinh(point)) + sum(log(width * cosh(point)))
  bridge_batches(asinh(scale(points, centre, width)), tamed, batches)
}

# bridgesampling's own error estimate runs low on these chains, so errors are measured instead,
# from the spread of `batches` separate estimates. `coverage` is the share of the posterior that
# the run's own chain reproduces, cell by cell.
both_estimates <- function(run, data, starts = 60, batches = 12, draws = 800 * batches) {
  fit <- run$fit
  own <- unconstrained_draws(fit)
  modes <- find_modes(fit, own[nrow(own), ], starts)
  points <- do.call(rbind, lapply(modes, function(mode) chain_from(fit, data, mode, draws)))
  # A mode that even its own chain leaves is part of its neighbours.
  modes <- modes[tabulate(cell_of(modes, points), length(modes)) >= draws / 8]
  cells <- cell_of(modes, points)
  estimates <- function(cell, bridge) {
    density <- function(point) {
      inside <- length(modes) == 1 || isTRUE(cell_of(modes, rbind(point)) == cell)
      if (inside) log_density(fit, point) else -Inf
    }
    suppressWarnings(bridge(points[cells == cell, , drop = FALSE], density, batches))
  }
  logmls <- sapply(seq_along(modes), estimates, tamed_batches)
  logml <- log_sum_exp(colMeans(logmls))
  share <- exp(colMeans(logmls) - logml)

  visits <- tabulate(cell_of(modes, own), length(modes)) / nrow(own)
  home <- which.max(visits)
  spread <- sd(estimates(home, bridge_batches)) * sqrt(sum(cells == home) / batches / nrow(own))
  list(
    one_chain = list(
      logml = run$bridge$logml, error = max(spread, bridgesampling::error_measures(run$bridge)$cv),
      coverage = sum(pmin(share, visits))
    ),
    all_modes = list(
      logml = logml, error = sd(logmls %*% share) / sqrt(batches), batches = batches,
      modes = length(modes)
    )
  )
}
