title: Marketing copy
about: "Hard limits that only the critics know, measured by code."
question: Write a short advert for the Alba steel water bottle.
recipe:
  critics: [{aspects: [clarity, relevance]}]
  checks: {max_words: 35, include: [24 hours, lifetime warranty, recycled], exclude: [perfect, ultimate, introducing]}
small:
  critics: [{aspects: {aspects: [clarity], observe: true}}]
  max_iterations: 4
