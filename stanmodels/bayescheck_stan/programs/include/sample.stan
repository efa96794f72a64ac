int<lower=0> N;
vector[N] x;
vector<lower=0>[N] weight; // how many observations each point stands for
int<lower=0> G;
vector[G] grid; // where the generated quantities give the distribution function
