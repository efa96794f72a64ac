lambda1 ~ given(lambda1_prior);
lambda2 ~ given(lambda2_prior);
sigma ~ given(sigma_prior);
theta ~ given(theta_prior);
target += -log_prior_mass;
x ~ two_normals(weight, theta, lambda1, -lambda2, sigma);
