// Two groups, each a mixture of two normal components, that share the mean m.
data {
  int<lower=0> N1;
  int<lower=0> N2;
  vector[N1] y1;
  vector[N2] y2;
}
parameters {
  real m;
  vector<lower=0, upper=1>[2] theta;
  vector<lower=0>[2] d;
  vector<lower=0>[2] sigma;
}
model {
  vector[2] high = m + (1 - theta) .* d;
  vector[2] low = m - theta .* d;

  target += normal_lpdf(m | 0, 1);
  target += normal_lpdf(theta | 0.5, 0.1) - 2 * log(Phi(5) - Phi(-5));
  target += normal_lpdf(d | 0, sqrt2()) + 2 * log(2);
  target += gamma_lpdf(sigma | 2, 1);
  for (i in 1 : N1) {
    target += log_mix(theta[1], normal_lpdf(y1[i] | high[1], sigma[1]),
                      normal_lpdf(y1[i] | low[1], sigma[1]));
  }
  for (i in 1 : N2) {
    target += log_mix(theta[2], normal_lpdf(y2[i] | high[2], sigma[2]),
                      normal_lpdf(y2[i] | low[2], sigma[2]));
  }
}
