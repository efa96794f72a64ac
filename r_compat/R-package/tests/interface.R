library(bayescheck)

quietly <- function(call) {
  printed <- capture.output(value <- call)
  list(printed = printed, value = value)
}
error_of <- function(call) tryCatch({call; "no error"}, error = conditionMessage)
last_number <- function(lines) as.numeric(sub(".* equals", "", lines))

# The printed lines. The references were computed by sequential Monte Carlo.
set.seed(1)
run <- quietly(bayesian.normality(faithful$eruptions, Log = TRUE))
result <- run$value
stopifnot(
  identical(run$printed[3], "### H2: The data distribution is bi-modal "),
  startsWith(run$printed[5:7], paste0("### Log BF", 1:3, "0 equals ")),
  abs(last_number(run$printed[5:7]) - c(125.707, 70.583, 37.752)) < 0.04,
  identical(names(result), c(paste0("H", 0:3, ".fit"), paste0("H", 0:3, ".bridge")))
)

# bridgesampling is attached, as the thesis's functions leave it, and accepts the entries.
log_bf <- bf(result$H2.bridge, result$H0.bridge, log = TRUE)$bf
stopifnot(
  identical(run$printed[6], capture.output(cat("### Log BF20 equals", round(log_bf, 3), "\n"))),
  identical(log_bf, logml(result$H2.bridge) - logml(result$H0.bridge)),
  post_prob(result$H0.bridge, result$H1.bridge, result$H3.bridge)[2] > 0.999,
  error_measures(result$H1.bridge)$cv < 0.02,
  summary(result$H1.bridge)$Logml_Estimate == logml(result$H1.bridge),
  length(capture.output(print(result))) > 30
)

# The draws.
draws <- as.matrix(result$H0.fit)
table <- summary(result$H0.fit)$summary
stopifnot(
  abs(table["sigma", "mean"] - 1) < 0.02,
  abs(table["mu", "sd"] * sqrt(272) - 1) < 0.1,
  identical(as.data.frame(result$H0.fit)$mu, unname(draws[, "mu"])),
  identical(dim(as.array(result$H0.fit, pars = "mu")), c(nrow(draws), 1L, 1L)),
  min(as.matrix(result$H2.fit, pars = c("lambda1", "lambda2"))) > 1,
  !"sigma" %in% colnames(as.matrix(result$H0.fit, pars = "sigma", include = FALSE)),
  !any(startsWith(capture.output(print(result$H0.fit, "sigma")), "mu")),
  grepl("no parameter nu", error_of(as.matrix(result$H0.fit, pars = "nu")))
)
if (requireNamespace("posterior", quietly = TRUE)) {
  stopifnot(
    isTRUE(all.equal(
      as.numeric(posterior::summarise_draws(result$H0.fit, "mean")$mean), unname(table[, "mean"])
    )),
    identical(posterior::as_draws_df(result$H0.fit)$sigma, unname(draws[, "sigma"])),
    identical(posterior::extract_variable(result$H0.fit, "mu"), unname(draws[, "mu"]))
  )
}

# Seeds, and the forms that a column comes in.
evidence <- function(x, seed = 5) {
  set.seed(seed)
  logml(quietly(bayesian.normality(x))$value$H1.bridge)
}
counts <- c(3L, 9L, 4L, 6L, 5L, 12L, 5L)
stopifnot(
  identical(evidence(nhtemp), evidence(as.vector(nhtemp))),
  evidence(nhtemp) != evidence(nhtemp, seed = 6),
  abs(evidence(scale(nhtemp)) - evidence(nhtemp)) < 0.05,
  # These values differ only in their last few bits.
  abs(evidence(1 + counts * 2^-52) - evidence(counts)) < 0.05,
  identical(suppressWarnings(evidence(c(NA, counts))), evidence(counts)),
  grepl("2 missing", tryCatch(evidence(c(NA, NaN, counts)), warning = conditionMessage))
)

# Bad input.
stopifnot(
  grepl("^data is a factor", error_of(bayesian.normality(factor(counts)))),
  grepl("^data holds character", error_of(bayesian.normality(letters))),
  grepl("^data is NULL", error_of(bayesian.normality(faithful$typo))),
  grepl("^data is a data frame", error_of(bayesian.normality(faithful))),
  grepl("272 x 2", error_of(bayesian.normality(as.matrix(faithful)))),
  grepl("^data holds 1 infinite", error_of(bayesian.normality(c(counts, Inf)))),
  grepl("^data has only 1 distinct", error_of(bayesian.normality(7))),
  grepl("^data has no observations", error_of(bayesian.normality(numeric()))),
  grepl("^Log must be", error_of(bayesian.normality(counts, Log = NA))),
  grepl("^group2Data is a factor", error_of(bayesian.ttest.mixtures(counts, iris$Species)))
)

# The t-test.
groups <- split(ToothGrowth$len, ToothGrowth$supp)
run <- quietly(bayesian.ttest.mixtures(groups$OJ, groups$VC, FALSE))
stopifnot(
  identical(names(run$value), c("H0.fit", "H1.fit", "H0.bridge", "H1.bridge")),
  identical(run$printed[4], "### Mean group 1:  20.663 "),
  startsWith(run$printed[8], "### BF01 equals "),
  abs(last_number(run$printed[8]) - bf(run$value$H0.bridge, run$value$H1.bridge)$bf) < 1e-3,
  summary(run$value$H1.fit)$summary["delta", "mean"] > 0,
  identical(colnames(as.matrix(run$value$H0.fit, pars = "theta")), c("theta[1]", "theta[2]"))
)
