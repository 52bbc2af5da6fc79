title: Explain it to a child
question: Explain to a ten-year-old why the sky is blue by day but red at sunset, and why it is not violet.
recipe:
  description: A panel that passes only 5 of 5.
  critics: [ensemble]
  pass_mark: 100
