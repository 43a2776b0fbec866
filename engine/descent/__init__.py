"""Gradient descent on surfaces of two variables: what the race and the saddle share."""
