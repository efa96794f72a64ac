// Written with ~, and with a simplex and a matrix. The marginal likelihood has a closed form.
data {
  array[3] int counts;
  matrix[2, 3] centres;
  array[1] real spread;
}
parameters {
  simplex[3] shares;
  matrix[2, 3] effects;
}
transformed parameters {
  real odds = shares[1] / shares[2];
}
model {
  shares ~ dirichlet([1, 1, 1]);
  to_vector(effects) ~ normal(to_vector(centres), spread[1]);
  counts ~ multinomial(shares);
}
generated quantities {
  int face = categorical_rng(shares);
}
