// The thesis's H3: a skew-normal distribution.
data {
  int<lower=0> n;
  vector[n] X;
}
parameters {
  real xi;
  real<lower=0> omega;
  real alpha;
}
model {
  target += normal_lpdf(xi | 0, 1);
  target += gamma_lpdf(omega | 2, 1);
  target += cauchy_lpdf(alpha | 0, 0.2);
  target += skew_normal_lpdf(X | xi, omega, alpha);
}
