// Normal(mu, sigma).
functions {
  #include include/priors.stanfunctions
}
data {
  #include include/sample.stan
  vector[6] mu_prior, sigma_prior;
}
transformed data {
  real log_prior_mass = log_mass(mu_prior) + log_mass(sigma_prior);
}
parameters {
  real<lower=lower_of(mu_prior), upper=upper_of(mu_prior)> mu;
  real<lower=lower_of(sigma_prior), upper=upper_of(sigma_prior)> sigma;
}
model {
  mu ~ given(mu_prior);
  sigma ~ given(sigma_prior);
  target += -log_prior_mass;
  target += -0.5 * dot_product(weight, square((x - mu) / sigma))
            - sum(weight) * log(sigma * sqrt(2 * pi()));
}
generated quantities {
  real skewness = 0;
  real excess_kurtosis = 0;
  int modes = 1;
  vector[G] cdf = Phi((grid - mu) / sigma);
}
