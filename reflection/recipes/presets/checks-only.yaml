description: No model judges, only code. Give it your checks, or a data set with a checks column.
critics: [{checks: {min_words: 1}}]
