\name{bayesian.ttest.mixtures}
\alias{bayesian.ttest.mixtures}
\title{A Bayes factor t-test for groups that need not be normal}
\description{
Models each group as a mixture of two normal distributions, and prints the Bayes factor for a
difference between their means. It replaces the function of the same name in Appendix B of Derks's
thesis.
}
\usage{
bayesian.ttest.mixtures(group1Data, group2Data, bf10 = TRUE, log = FALSE)
}
\arguments{
\item{group1Data, group2Data}{Numeric vectors, each with at least three distinct values. Missing
values are dropped with a warning. Factors, text and infinite values are errors.}
\item{bf10}{Print the evidence for a difference (\code{TRUE}) or against one (\code{FALSE}).}
\item{log}{Print the natural logarithm.}
}
\details{
The data are centred on the grand mean and divided by the pooled standard deviation. On that scale
the difference has a Cauchy prior with scale \eqn{\sqrt{2}/2}{sqrt(2)/2} under H1.
\code{\link{set.seed}} makes a call repeatable.
}
\value{
A list of the posteriors \code{H0.fit} and \code{H1.fit} and the marginal likelihoods
\code{H0.bridge} and \code{H1.bridge}. See \link{bayescheck-entries}.
}
\seealso{\code{\link{bayesian.normality}}, \code{\link{install_python}}}
\examples{
\donttest{
set.seed(1)
groups <- split(ToothGrowth$len, ToothGrowth$supp)
result <- bayesian.ttest.mixtures(groups$OJ, groups$VC)
summary(result$H1.fit, pars = "delta")
}
}
