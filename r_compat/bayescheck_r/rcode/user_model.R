# A user's own Stan program in rstan and bridgesampling.

user_model_evidence <- function(models, data, parameters, chains, probes) {
  fit <- rstan::sampling(
    load_model(models$program), data = data, chains = chains, warmup = 1000, iter = 3500,
    refresh = 0, cores = 1
  )
  if (fit@mode != 0) stop("rstan could not sample the program; see its messages above")
  draws <- as.matrix(fit)
  draws <- draws[, sub("\\[.*", "", colnames(draws)) %in% parameters, drop = FALSE]
  # Without the Jacobian, since Stan's versions differ in how they unconstrain a simplex.
  densities <- apply(unconstrained_draws(fit, probes), 1, function(point) {
    rstan::log_prob(fit, point, adjust_transform = FALSE)
  })
  list(
    logml = bridgesampling::bridge_sampler(fit, silent = TRUE)$logml,
    densities = densities, draws = as.list(as.data.frame(draws))
  )
}
