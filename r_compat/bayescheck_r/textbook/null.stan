// The thesis's H0: one normal distribution.
data {
  int<lower=0> n;
  vector[n] X;
}
parameters {
  real mu;
  real<lower=0> sigma;
}
model {
  target += normal_lpdf(mu | 0, 1);
  target += gamma_lpdf(sigma | 2, 1);
  target += normal_lpdf(X | mu, sigma);
}
