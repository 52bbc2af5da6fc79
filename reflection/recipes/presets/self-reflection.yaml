description: The model critiques its own draft, then revises.
critics: [critique]
