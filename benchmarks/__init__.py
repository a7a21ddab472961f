"""Speed, as ratios beside a peer in the same run. Run the modules from the checkout with `python -m`."""
