// theta Normal(lambda1, sigma) + (1 - theta) Normal(-lambda2, sigma).
// The thesis's bimodal model is this program with both lambdas' lower bounds at 1.
functions {
  #include include/priors.stanfunctions
  #include include/mixture.stanfunctions
}
data {
  #include include/sample.stan
  vector[6] lambda1_prior, lambda2_prior, sigma_prior, theta_prior;
}
transformed data {
  real log_prior_mass = log_mass(lambda1_prior) + log_mass(lambda2_prior)
                        + log_mass(sigma_prior) + log_mass(theta_prior);
}
parameters {
  real<lower=lower_of(lambda1_prior), upper=upper_of(lambda1_prior)> lambda1;
  real<lower=lower_of(lambda2_prior), upper=upper_of(lambda2_prior)> lambda2;
  real<lower=lower_of(sigma_prior), upper=upper_of(sigma_prior)> sigma;
  real<lower=lower_of(theta_prior), upper=upper_of(theta_prior)> theta;
}
model {
  #include include/mixture_model.stan
}
generated quantities {
  #include include/mixture_shape.stan
}
