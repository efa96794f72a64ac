// The mixture, with its prior cut to where the density has two modes.
// That region's prior mass has no closed form. It is this program's evidence with no data, which
// the caller passes back as log_region_mass.
functions {
  #include include/priors.stanfunctions
  #include include/mixture.stanfunctions
}
data {
  #include include/sample.stan
  vector[6] lambda1_prior, lambda2_prior, sigma_prior, theta_prior;
  real log_region_mass;
}
transformed data {
  real log_prior_mass = log_mass(lambda1_prior) + log_mass(lambda2_prior)
                        + log_mass(sigma_prior) + log_mass(theta_prior) + log_region_mass;
}
parameters {
  real<lower=lower_of(lambda1_prior), upper=upper_of(lambda1_prior)> lambda1;
  real<lower=lower_of(lambda2_prior), upper=upper_of(lambda2_prior)> lambda2;
  real<lower=lower_of(sigma_prior),
       upper=fmin(upper_of(sigma_prior), abs(lambda1 + lambda2) / 2)> sigma;
  real<lower=fmax(lower_of(theta_prior), inv_logit(-two_mode_limit(lambda1 + lambda2, sigma))),
       upper=fmin(upper_of(theta_prior), inv_logit(two_mode_limit(lambda1 + lambda2, sigma)))> theta;
}
model {
  #include include/mixture_model.stan
}
generated quantities {
  #include include/mixture_shape.stan
}
