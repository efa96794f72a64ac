# Times R's bridge sampler on CmdStan's draws: Rscript speed.R PROGRAM.stan DATA.json CHAIN.csv ...
suppressMessages({
  library(rstan)
  library(bridgesampling)
})
arguments <- commandArgs(trailingOnly = TRUE)
model <- stan_model(arguments[1], auto_write = TRUE)
chains <- lapply(arguments[-(1:2)], read.csv, comment.char = "#")

# rstan cannot evaluate a fit that CmdStan made, so an rstan fit of the same size takes its draws.
fit <- suppressWarnings(sampling(
  model, jsonlite::read_json(arguments[2], simplifyVector = TRUE), chains = length(chains),
  warmup = 200, iter = 200 + nrow(chains[[1]]), save_warmup = FALSE, refresh = 0, seed = 1
))
for (chain in seq_along(chains)) {
  for (name in names(fit@sim$samples[[chain]])) {
    fit@sim$samples[[chain]][[name]] <- chains[[chain]][[sub("\\[(.*)\\]", ".\\1", name)]]
  }
}
stopifnot(identical(unname(as.array(fit)[, 1, 1]), chains[[1]]$mu))

set.seed(1)
logml <- bridge_sampler(fit, silent = TRUE)$logml
seconds <- replicate(5, system.time(bridge_sampler(fit, silent = TRUE))[["elapsed"]])
cat(median(seconds), logml, "\n")
