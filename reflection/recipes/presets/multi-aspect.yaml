description: Accuracy, completeness, clarity and relevance are each judged in a call of their own.
critics: [aspects]
