place: 3
title: A long guide
about: The writer is told every rule, and code checks that it kept them.
question: >-
  Write a guide for new staff to spotting phishing emails, in Markdown, with a table of warning signs and numbered steps
  to follow after a click. Use at most 260 words. Mention the "report button" and the "IT desk", and avoid the words
  "suspicious" and "ensure".
recipe:
  critics: [checks]
  checks: {max_words: 260, include: [report button, IT desk], exclude: [suspicious, ensure]}
  max_iterations: 4
  polish: false
