place: 9
title: When it does not help
about: The right answer is one. A model that can't solve a riddle can't judge an answer to it either.
question: Sally has three brothers. Each of her brothers has two sisters. How many sisters does Sally have?
recipe:
  critics: [critique]
