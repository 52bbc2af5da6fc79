title: Marketing copy
question: Write a short advert for the Alba steel water bottle.
recipe:
  description: House rules that only the critics know.
  critics: [{aspects: [clarity, relevance]}]
  checks: {max_words: 35, include: [24 hours, lifetime warranty, recycled], exclude: [perfect, ultimate, introducing]}
small:
  critics: [{aspects: {aspects: [clarity], observe: true}}]
  revise: redraft
  max_iterations: 4
