// Rubin's (1981) eight schools. Written with `target +=`, which rstan needs to keep constants.
data {
  vector[8] y;
  vector[8] se;
}
parameters {
  real mu;
  real<lower=0> tau;
  vector[8] z;
}
model {
  target += normal_lpdf(mu | 0, 5) + cauchy_lpdf(tau | 0, 5) + log(2) + std_normal_lpdf(z);
  target += normal_lpdf(y | mu + tau * z, se);
}
