\name{bayescheck-entries}
\alias{bayescheck-entries}
\alias{as.array.bayescheck_fit}
\alias{as.data.frame.bayescheck_fit}
\alias{as.matrix.bayescheck_fit}
\alias{print.bayescheck_fit}
\alias{summary.bayescheck_fit}
\alias{error_measures.bayescheck_bridge}
\alias{summary.bayescheck_bridge}
\title{The returned posteriors and marginal likelihoods}
\description{
A \code{*.fit} entry holds posterior draws, on the scale of the standardised data. The
\pkg{posterior} package accepts it. It is no \code{stanfit}: for \code{rstan::extract(fit)}, write
\code{as.data.frame(fit)}. The draws come from no Markov chain, so there is no trace, R-hat or
\code{lp__}.

A \code{*.bridge} entry holds \code{logml}, its Monte Carlo standard error \code{mcse_logml}, and
\code{niter}. \code{bf}, \code{post_prob}, \code{logml} and \code{error_measures} of
\pkg{bridgesampling} accept it.
}
\usage{
\method{as.matrix}{bayescheck_fit}(x, pars = colnames(x$draws), include = TRUE, ...)
\method{as.data.frame}{bayescheck_fit}(x, ...)
\method{as.array}{bayescheck_fit}(x, ...)
\method{summary}{bayescheck_fit}(object, pars = colnames(object$draws),
        probs = c(0.025, 0.25, 0.5, 0.75, 0.975), ...)
\method{print}{bayescheck_fit}(x, pars = colnames(x$draws),
        probs = c(0.025, 0.25, 0.5, 0.75, 0.975), digits_summary = 2, include = TRUE, ...)
\method{error_measures}{bayescheck_bridge}(bridge_object, ...)
\method{summary}{bayescheck_bridge}(object, ...)
}
\arguments{
\item{x, object, bridge_object}{An entry returned by \code{\link{bayesian.normality}} or
\code{\link{bayesian.ttest.mixtures}}.}
\item{pars}{The names of the parameters wanted.}
\item{include}{\code{FALSE} leaves \code{pars} out instead.}
\item{probs}{The quantiles wanted.}
\item{digits_summary}{The number of decimals printed.}
\item{...}{\code{pars} and \code{include}.}
}
\value{
The conversions give one row for each draw. As for a \code{stanfit}, \code{summary(fit)$summary} is
a matrix with one row for each parameter.
}
\examples{
\donttest{
result <- bayesian.normality(nhtemp)
head(as.matrix(result$H3.fit, pars = "alpha"))
error_measures(result$H3.bridge)
}
}
