// The thesis's H2: the mixture, with one component above 1 and the other below -1.
data {
  int<lower=0> n;
  vector[n] X;
}
parameters {
  real<lower=0, upper=1> theta;
  real<lower=1> lambda1;
  real<lower=1> lambda2;
  real<lower=0> sigma;
}
model {
  target += normal_lpdf(theta | 0.5, 0.1) - log(Phi(5) - Phi(-5));
  target += normal_lpdf(lambda1 | 0, 1) - normal_lccdf(1 | 0, 1);
  target += normal_lpdf(lambda2 | 0, 1) - normal_lccdf(1 | 0, 1);
  target += gamma_lpdf(sigma | 2, 1);
  for (i in 1 : n) {
    target += log_mix(theta, normal_lpdf(X[i] | lambda1, sigma),
                      normal_lpdf(X[i] | -lambda2, sigma));
  }
}
