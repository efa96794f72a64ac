// SkewNormal(xi, omega, alpha).
functions {
  #include include/priors.stanfunctions

  // log(2 Phi(z)). Far into the lower tail erfc underflows, and the slower function takes over.
  vector log_tilt(vector z) {
    vector[rows(z)] tilt = log(erfc(z / -sqrt2()));
    for (i in 1 : rows(z)) {
      if (z[i] < -30) tilt[i] = log(2) + std_normal_lcdf(z[i]);
    }
    return tilt;
  }
}
data {
  #include include/sample.stan
  vector[6] xi_prior, omega_prior, alpha_prior;
}
transformed data {
  real log_prior_mass = log_mass(xi_prior) + log_mass(omega_prior) + log_mass(alpha_prior);
}
parameters {
  real<lower=lower_of(xi_prior), upper=upper_of(xi_prior)> xi;
  real<lower=lower_of(omega_prior), upper=upper_of(omega_prior)> omega;
  real<lower=lower_of(alpha_prior), upper=upper_of(alpha_prior)> alpha;
}
model {
  vector[N] z = (x - xi) / omega;
  xi ~ given(xi_prior);
  omega ~ given(omega_prior);
  alpha ~ given(alpha_prior);
  target += -log_prior_mass;
  target += dot_product(weight, log_tilt(alpha * z) - 0.5 * square(z))
            - sum(weight) * log(omega * sqrt(2 * pi()));
}
generated quantities {
  real skewness;
  real excess_kurtosis;
  int modes = 1;
  vector[G] cdf;
  {
    real mean_in_sds = alpha / sqrt(pi() / 2 + (pi() / 2 - 1) * square(alpha));
    skewness = (4 - pi()) / 2 * mean_in_sds * square(mean_in_sds);
    excess_kurtosis = 2 * (pi() - 3) * square(square(mean_in_sds));
  }
  for (g in 1 : G) {
    real z = (grid[g] - xi) / omega;
    cdf[g] = Phi(z) - 2 * owens_t(z, alpha);
  }
}
