title: Story with eight words
question: "Write a story of three sentences that uses all of these words: lighthouse, violin, storm, apple, letter, bicycle, midnight, promise."
recipe:
  description: Code finds the missing words.
  critics: [{aspects: {aspects: [clarity, logic], pass_mark: 100}}]
  checks: {include: [lighthouse, violin, storm, apple*, letter*, bicycle, midnight, promise*], max_words: 45}
small:
  critics: [{aspects: {aspects: [clarity], observe: true}}]
  revise: redraft
  max_iterations: 4
