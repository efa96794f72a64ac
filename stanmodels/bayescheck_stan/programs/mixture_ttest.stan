// Each group is theta Normal(mean + (1 - theta) d, sigma) + (1 - theta) Normal(mean - theta d, sigma).
// The two means are m + delta / 2 and m - delta / 2; under the null there is no delta.
functions {
  #include include/priors.stanfunctions
  #include include/mixture.stanfunctions

  real group_lpdf(vector x, vector weight, real center, real theta, real d, real sigma) {
    return two_normals_lpdf(x | weight, theta, center + (1 - theta) * d, center - theta * d, sigma);
  }
}
data {
  int<lower=0> N1, N2;
  vector[N1] x1, weight1;
  vector[N2] x2, weight2;
  int<lower=0, upper=1> has_effect;
  vector[6] theta_prior, d_prior, sigma_prior, m_prior, delta_prior;
}
transformed data {
  real log_prior_mass = 2 * (log_mass(theta_prior) + log_mass(d_prior) + log_mass(sigma_prior))
                        + log_mass(m_prior) + has_effect * log_mass(delta_prior);
}
parameters {
  array[2] real<lower=lower_of(theta_prior), upper=upper_of(theta_prior)> theta;
  array[2] real<lower=lower_of(d_prior), upper=upper_of(d_prior)> d;
  array[2] real<lower=lower_of(sigma_prior), upper=upper_of(sigma_prior)> sigma;
  real<lower=lower_of(m_prior), upper=upper_of(m_prior)> m;
  array[has_effect] real<lower=lower_of(delta_prior), upper=upper_of(delta_prior)> delta;
}
model {
  for (g in 1 : 2) {
    theta[g] ~ given(theta_prior);
    d[g] ~ given(d_prior);
    sigma[g] ~ given(sigma_prior);
  }
  m ~ given(m_prior);
  if (has_effect) delta[1] ~ given(delta_prior);
  target += -log_prior_mass;
  x1 ~ group(weight1, m + sum(delta) / 2, theta[1], d[1], sigma[1]);
  x2 ~ group(weight2, m - sum(delta) / 2, theta[2], d[2], sigma[2]);
}
