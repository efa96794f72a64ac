\name{install_python}
\alias{install_python}
\title{Give the package its Python}
\description{
Installs the Python side of bayescheck into a virtual environment of its own, under
\code{tools::R_user_dir("bayescheck")}, replacing an earlier one. \file{r_compat/install.R} calls
this for you.
}
\usage{
install_python(source, python = NULL)
}
\arguments{
\item{source}{The folder of a clone of bayescheck, which needs a C++ compiler, or a wheel built
from one, which does not.}
\item{python}{The path of a Python, 3.11 or later. By default one is looked for.}
}
\details{
To use another Python that has bayescheck, set the environment variable \env{RETICULATE_PYTHON} to
its path before the first analysis.
}
\value{The path of the new environment's Python, invisibly.}
\examples{
\dontrun{
install_python("~/bayescheck")
}
}
