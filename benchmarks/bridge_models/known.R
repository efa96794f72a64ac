# R's default bridge sampler on the draws that bridge.py wrote: Rscript known.R FOLDER
library(bridgesampling)

log_densities <- list(
  binomial = function(x, data) dbinom(2, 10, x, log = TRUE),
  banana = function(x, data) dnorm(x[1], log = TRUE) + dnorm(x[2], x[1]^2, 0.5, log = TRUE),
  cauchy = function(x, data) -sum(log1p(x^2)),
  modes = function(x, data) {
    parts <- log(c(0.6, 0.3, 0.1)) +
      mapply(function(m, s) sum(dnorm(x, m, s, log = TRUE)), c(-3, 2, 8), c(1, 0.5, 1.5))
    max(parts) + log(sum(exp(parts - max(parts))))
  },
  schools = function(x, data) {
    z <- x[-(1:2)]
    sum(dnorm(data$y, x[1] + x[2] * z, data$se, log = TRUE), dnorm(z, log = TRUE)) +
      dnorm(x[1], 0, 5, log = TRUE) + log(2) + dcauchy(x[2], 0, 5, log = TRUE)
  },
  funnel = function(x, data) {
    d <- length(x)
    sum(dnorm(x[-d], 0, exp(x[d] / 2), log = TRUE)) + dnorm(x[d], 0, 3, log = TRUE)
  },
  student = function(x, data) {
    d <- length(x)
    distance <- 2 * (sum(x^2) - sum(x)^2 / (d + 1))
    lgamma((data$df + d) / 2) - lgamma(data$df / 2) - d / 2 * log(pi * data$df / 2) -
      log(d + 1) / 2 - (data$df + d) / 2 * log1p(distance / data$df)
  },
  regression = function(x, data) {
    d <- length(x)
    residuals <- c(data$y - data$design %*% x[-d], x[-d])
    sum(dnorm(residuals, 0, sqrt(x[d]), log = TRUE)) + log(4) - 3 * log(x[d]) - 2 / x[d]
  },
  poisson = function(x, data) sum(dpois(data$counts, x, log = TRUE) - x),
  hierarchy = function(x, data) {
    d <- length(x)
    theta <- x[1:(d - 2)]
    sum(dnorm(data$y, theta, log = TRUE), dnorm(theta, x[d - 1], exp(x[d]), log = TRUE)) +
      dnorm(x[d - 1], 0, 5, log = TRUE) + dnorm(x[d], log = TRUE)
  },
  autoregression = function(x, data) {
    steps <- dnorm(x[-1], data$slope * x[-length(x)], sqrt(1 - data$slope^2), log = TRUE)
    dnorm(x[1], log = TRUE) + sum(steps)
  }
)

folder <- commandArgs(trailingOnly = TRUE)[1]
job <- jsonlite::read_json(file.path(folder, "job.json"), simplifyVector = TRUE)
shape <- rev(job$shape) # parameter, draw, chain, data set
draws <- array(readBin(file.path(folder, "draws.bin"), "double", prod(shape)), shape)
columns <- paste0("x", seq_len(shape[1]))
log_density <- log_densities[[job$model]]
stopifnot(abs(log_density(draws[, 1, 1, 1], job$data) - job$first_log_density) < 1e-8)

set.seed(1)
for (set in seq_len(shape[4])) {
  chains <- coda::mcmc.list(lapply(seq_len(shape[3]), function(chain) {
    coda::mcmc(matrix(draws[, , chain, set], shape[2], byrow = TRUE, dimnames = list(NULL, columns)))
  }))
  result <- suppressWarnings(bridge_sampler(
    chains, log_density, data = job$data, silent = TRUE,
    lb = setNames(as.numeric(job$lb), columns), ub = setNames(as.numeric(job$ub), columns)
  ))
  cat(sprintf("%.12f", c(result$logml, error_measures(result)$cv)), "\n")
}
