title: Data report
about: The writer guesses at a total. The critic queries the sales table.
question: What was the total revenue of the North region? Answer in one sentence for our report.
recipe:
  critics: [tools]
  checks: {include: [North], max_words: 30}
  docs: ["example:3-data-report/sales.csv"]
  tools: [sql]
small:
  tool_turns: 1
