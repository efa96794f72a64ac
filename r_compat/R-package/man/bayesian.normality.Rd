\name{bayesian.normality}
\alias{bayesian.normality}
\title{Bayes factors for departures from normality}
\description{
Compares a normal distribution (H0) with a mixture of two normals (H1), a bimodal mixture (H2) and
a skew-normal (H3), and prints the three Bayes factors. It replaces the function of the same name
in Appendix A of Derks's thesis.
}
\usage{
bayesian.normality(data, bf10 = TRUE, Log = FALSE, standardize = TRUE)
}
\arguments{
\item{data}{A numeric vector with at least three distinct values. Missing values are dropped with
a warning. Factors, text and infinite values are errors.}
\item{bf10}{Print the evidence for each alternative (\code{TRUE}) or for normality (\code{FALSE}).}
\item{Log}{Print natural logarithms.}
\item{standardize}{Scale the data to mean 0 and standard deviation 1 first, as the priors assume.}
}
\details{
Every mode of each posterior is counted and every prior is normalised, so the numbers can differ
from those of the thesis's function. \code{\link{set.seed}} makes a call repeatable.

These three alternatives do not detect heavy tails or unevenly sized modes. The Python function
\code{check_normality} adds models that do.
}
\value{
A list of the posteriors \code{H0.fit} to \code{H3.fit} and the marginal likelihoods
\code{H0.bridge} to \code{H3.bridge}, numbered as in the printed lines. See
\link{bayescheck-entries}.
}
\seealso{\code{\link{bayesian.ttest.mixtures}}, \code{\link{install_python}}}
\examples{
\donttest{
set.seed(1)
result <- bayesian.normality(faithful$eruptions, Log = TRUE)
bf(result$H1.bridge, result$H3.bridge, log = TRUE)
result$H1.fit
}
}
