description: A different model judges the writer's drafts, since a model tends to favour its own text.
critics: [critique]
second_model: true
