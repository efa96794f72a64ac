# Compiling Stan programs with rstan, and the thesis's way of using them.

# Each copy of a model that is read loads its library again, so each is read once.
loaded_models <- new.env()

compile_model <- function(program, name, destination) {
  # Debian's BH package is empty and leaves Boost to the system.
  if (!nzchar(system.file("include", "boost", package = "BH"))) {
    rstan::rstan_options(boost_lib = "/usr/include")
  }
  model <- rstan::stan_model(program, model_name = name, auto_write = FALSE)
  draft <- paste0(destination, ".tmp")
  saveRDS(model, draft)
  stopifnot(file.rename(draft, destination))
}

load_model <- function(path) {
  if (is.null(loaded_models[[path]])) loaded_models[[path]] <- readRDS(path)
  loaded_models[[path]]
}

save_models <- function(models, destination) {
  save(list = names(models), envir = list2env(lapply(models, readRDS)), file = destination)
}

# The thesis's recipe for one model: a chain of 2000 iterations, 500 of them warm-up, and a bridge.
thesis_run <- function(path, data) {
  suppressWarnings({
    fit <- rstan::sampling(
      load_model(path), data = data, iter = 2000, warmup = 500, chains = 1, refresh = 0
    )
    list(fit = fit, bridge = bridgesampling::bridge_sampler(fit, silent = TRUE))
  })
}

thesis_pipeline <- function(models, data) {
  vapply(models, function(path) thesis_run(path, data)$bridge$logml, numeric(1))
}
