description: The draft is revised until it keeps every principle.
critics: [constitution]
