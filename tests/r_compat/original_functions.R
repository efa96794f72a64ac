# Stands in for a user's copy of the thesis's functions. It relies on the same files, object names
# and data names, and returns H2 and H3 swapped as the original does.

fit_all <- function(file, objects, data) {
  load(file)
  fits <- lapply(mget(objects), function(model) {
    suppressWarnings(rstan::sampling(model, data, chains = 1, warmup = 500, refresh = 0))
  })
  bridges <- suppressWarnings(lapply(fits, bridgesampling::bridge_sampler, silent = TRUE))
  labels <- paste0("H", seq_along(objects) - 1)
  setNames(c(fits, bridges), c(paste0(labels, ".fit"), paste0(labels, ".bridge")))
}

say <- function(k, bridge, null) {
  cat(sprintf("### Log BF%d0 equals %.3f \n", k, bridge$logml - null$logml))
}

bayesian.normality <- function(data, bf10, Log) {
  objects <- c("stanmodelH2", "stanmodelH1", "stanmodelH3", "stanmodelH0")
  entries <- fit_all("stanModelsAC.RData", objects, list(X = data, n = length(data)))
  say(1, entries$H1.bridge, entries$H0.bridge)
  say(2, entries$H3.bridge, entries$H0.bridge)
  say(3, entries$H2.bridge, entries$H0.bridge)
  entries
}

bayesian.ttest.mixtures <- function(group1Data, group2Data, bf10, log) {
  data <- list(y1 = group1Data, y2 = group2Data, N1 = length(group1Data), N2 = length(group2Data))
  entries <- fit_all("stanModels.RData", c("stanmodelH3", "stanmodelH2"), data)
  say(1, entries$H1.bridge, entries$H0.bridge)
  entries
}
