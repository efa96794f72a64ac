// The thesis's H1: two normal components with one standard deviation.
data {
  int<lower=0> n;
  vector[n] X;
}
parameters {
  real<lower=0, upper=1> theta;
  real lambda1;
  real lambda2;
  real<lower=0> sigma;
}
model {
  target += normal_lpdf(theta | 0.5, 0.1) - log(Phi(5) - Phi(-5));
  target += normal_lpdf(lambda1 | 0, 1);
  target += normal_lpdf(lambda2 | 0, 1);
  target += gamma_lpdf(sigma | 2, 1);
  for (i in 1 : n) {
    target += log_mix(theta, normal_lpdf(X[i] | lambda1, sigma),
                      normal_lpdf(X[i] | -lambda2, sigma));
  }
}
