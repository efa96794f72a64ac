# Bayes factors by R's integrate(), for the cases in which BayesFactor approximates.

# The log integral of exp(log_f), whose one peak is near `peak` and about `width` wide.
log_area <- function(log_f, from, to, peak, width) {
  peak <- min(max(peak, from), to)
  top <- log_f(peak)
  ends <- unique(pmin(pmax(peak + width * c(-30, -1, 0, 1, 30), from), to))
  piece <- function(a, b) {
    integrate(function(x) exp(log_f(x) - top), a, b, rel.tol = 1e-8, abs.tol = 1e-13 * width)$value
  }
  top + log(sum(mapply(piece, ends[-length(ends)], ends[-1])))
}

# From the noncentral t density; `size` is the effective sample size.
exact_ttest <- function(t, df, size, interval) {
  log_likelihood <- Vectorize(function(delta) {
    shift <- delta * sqrt(size)
    peak <- (t * shift + sqrt((t * shift)^2 + 4 * df * (df + t^2))) / (2 * (df + t^2))
    kernel <- function(s) df * (log(s) - s^2 / 2) - (t * s - shift)^2 / 2
    log_area(kernel, 0, Inf, peak, 1 / sqrt(df / peak^2 + df + t^2))
  })
  posterior <- function(delta) log_likelihood(delta) + dcauchy(delta, 0, sqrt(0.5), log = TRUE)
  # The mean likelihood under the prior cut to these ranges.
  evidence <- function(from, to) {
    width <- sqrt((1 + t^2 / (2 * df)) / size)
    areas <- mapply(log_area, from = from, to = to, MoreArgs = list(
      log_f = posterior, peak = t / sqrt(size), width = width
    ))
    log_sum_exp(areas) - log(sum(pcauchy(to, 0, sqrt(0.5)) - pcauchy(from, 0, sqrt(0.5))))
  }
  outside <- evidence(c(-Inf, interval[2]), c(interval[1], Inf))
  list(
    "two-sided" = evidence(c(-Inf, 0), c(0, Inf)) - log_likelihood(0),
    greater = evidence(0, Inf) - log_likelihood(0),
    less = evidence(-Inf, 0) - log_likelihood(0),
    "interval null" = outside - evidence(interval[1], interval[2])
  )
}

# From Fisher's (1915) density of r, under a flat prior.
exact_correlation <- function(r, n) {
  positive <- function(r) {
    log_likelihood <- Vectorize(function(z) {
      gap <- 1 - tanh(z) * r
      kernel <- function(w) (1 - n) * log1p(2 * sinh(w / 2)^2 / gap)
      (1 - n) * log(cosh(z) * gap) + log_area(kernel, 0, Inf, 0, 3 / sqrt(n))
    })
    posterior <- function(z) log_likelihood(z) - 2 * log(cosh(z))
    log_area(posterior, 0, Inf, atanh(r), 1 / sqrt(n)) - log_likelihood(0)
  }
  list(greater = positive(r), less = positive(-r))
}
