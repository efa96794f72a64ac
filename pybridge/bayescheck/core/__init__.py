"""What every analysis shares: inputs, results, errors and files."""
