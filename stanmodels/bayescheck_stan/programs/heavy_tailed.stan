// Student-t(nu, mu, sigma), with the prior on 1 / nu.
functions {
  #include include/priors.stanfunctions
}
data {
  #include include/sample.stan
  vector[6] mu_prior, sigma_prior, inverse_nu_prior;
}
transformed data {
  real log_prior_mass = log_mass(mu_prior) + log_mass(sigma_prior) + log_mass(inverse_nu_prior);
}
parameters {
  real<lower=lower_of(mu_prior), upper=upper_of(mu_prior)> mu;
  real<lower=lower_of(sigma_prior), upper=upper_of(sigma_prior)> sigma;
  real<lower=lower_of(inverse_nu_prior), upper=upper_of(inverse_nu_prior)> inverse_nu;
}
transformed parameters {
  real nu = 1 / inverse_nu;
}
model {
  mu ~ given(mu_prior);
  sigma ~ given(sigma_prior);
  inverse_nu ~ given(inverse_nu_prior);
  target += -log_prior_mass;
  target += -0.5 * (nu + 1) * dot_product(weight, log1p(square((x - mu) / sigma) * inverse_nu))
            - sum(weight) * (log(sigma * sqrt(nu)) + lbeta(0.5, nu / 2));
}
generated quantities {
  real skewness = 0;
  real excess_kurtosis = nu > 4 ? 6 / (nu - 4) : positive_infinity();
  int modes = 1;
  vector[G] cdf;
  for (g in 1 : G) {
    cdf[g] = student_t_cdf(grid[g] | nu, mu, sigma);
  }
}
