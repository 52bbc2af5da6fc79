"""A run's events, as other programs get them: by a function, a stream, a webhook or spans."""
