description: Only 5 of 5 on every aspect passes, so that even a strong model has to revise.
critics: [aspects]
pass_mark: 100
