place: 11
title: Data report
about: A report states a total. The critic queries the sales table.
question: What was the total revenue of the North region? Answer in one sentence for our report.
draft: The North region brought in $5,200 in total.
recipe:
  critics: [tools]
  docs: ["example:3-data-report/sales.csv"]
  tools: [sql]
