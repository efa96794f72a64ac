// Independent blocks, each switched on by giving it a size. Most integrate to one.
data {
  int<lower=0> rates, trials, successes;
  int<lower=0> simplexes, weights;
  int<lower=0> factors, correlations, vector_size, rows, halves, ordered_size, directions;
  int<lower=0> flats, scales, rejecting;
}
parameters {
  vector<lower=0, upper=1>[rates] rate;
  array[simplexes] simplex[weights] w;
  array[factors] cholesky_factor_corr[3] L;
  array[correlations] corr_matrix[3] R;
  vector[vector_size] v;
  matrix[rows, 3] m;
  vector<lower=0>[halves] half;
  ordered[ordered_size] o;
  array[directions] unit_vector[3] direction;
  vector[flats] flat;
  vector<lower=0>[scales] scale;
  vector[rejecting] r;
}
transformed parameters {
  real constant = 7;
}
model {
  if (rates) successes ~ binomial(trials, rate);
  else successes ~ binomial(trials, 0.5);
  for (i in 1:simplexes) w[i] ~ dirichlet(linspaced_vector(weights, 2, weights + 1));
  for (i in 1:factors) L[i] ~ lkj_corr_cholesky(2);
  for (i in 1:correlations) R[i] ~ lkj_corr(2);
  v ~ normal(1, 2);
  for (i in 1:rows) m[i] ~ normal(10 * i + [1, 2, 3], 0.1);
  half ~ std_normal();
  o ~ std_normal();
  target += -log(scale);
  for (x in r) if (x < -1) reject("below -1");
  r ~ std_normal();
}
generated quantities {
  int coin = bernoulli_rng(0.5);
}
