description: The model critiques its own draft in one call, then revises.
critics: [critique]
