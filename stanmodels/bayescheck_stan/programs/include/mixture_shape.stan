// The components by position: unlike the lambdas, these mean the same in both mirror images.
real lower_mean = fmin(lambda1, -lambda2);
real upper_mean = fmax(lambda1, -lambda2);
real upper_share = lambda1 > -lambda2 ? theta : 1 - theta;
real skewness;
real excess_kurtosis;
int modes = 1 + (abs(logit(theta)) < two_mode_limit(lambda1 + lambda2, sigma));
vector[G] cdf = theta * Phi((grid - lambda1) / sigma) + (1 - theta) * Phi((grid + lambda2) / sigma);
{
  real balance = theta * (1 - theta);
  real distance = (lambda1 + lambda2) / sqrt(square(sigma) + balance * square(lambda1 + lambda2));
  skewness = balance * (1 - 2 * theta) * distance * square(distance);
  excess_kurtosis = balance * (1 - 6 * balance) * square(square(distance));
}
