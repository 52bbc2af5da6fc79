title: Story with eight words
about: "Code finds the missing words, and the editor wants one more: harbour."
question: "Write a story of three sentences that uses all of these words: lighthouse, violin, storm, apple, letter, bicycle, midnight, promise."
recipe:
  critics: [{aspects: {aspects: [clarity, logic], pass_mark: 100}}]
  checks: {include: [lighthouse, violin, storm, apple*, letter*, bicycle, midnight, promise*, harbour], max_words: 45}
small:
  critics: [{aspects: {aspects: [clarity], observe: true}}]
  revise: redraft
  max_iterations: 4
