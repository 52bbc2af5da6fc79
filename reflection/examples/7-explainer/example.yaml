title: Explain it to a child
about: "A panel that passes only 5 of 5."
question: Explain to a ten-year-old why the sky is blue by day but red at sunset, and why it is not violet.
recipe:
  critics: [ensemble]
  pass_mark: 100
