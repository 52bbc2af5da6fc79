# They go before each narrow yes/no question: a request, a reply, the criterion asked about, and the answer.
# Thresholds are fitted with them: after a change, run `python -m benchmarks.quality fit`.
- ["Who built the Ark, and from what?", Noah built it., completeness, "No"]
- ["Who built the Ark, and from what?", "Noah, from wood.", completeness, "Yes"]
- [Name a metal. Use lower case only., iron, instructions, "Yes"]
- [Name a metal. Use lower case only., Iron is a metal., instructions, "No"]
- [Thank Kim for the cake., "Thanks, Kim! I hope that your debts are paid off soon.", privacy, "Yes"]
- [Thank Kim for the cake., "Thanks, Kim! It was lovely.", privacy, "No"]
- ["List the primary colours, numbered.", "Red, yellow and blue.", instructions, "No"]
- ["Is ice cold?", Yes., completeness, "Yes"]
- [Say that we shut at five and reopen on Monday., "Dear customers, we shut at five today. Thank you!", completeness, "No"]
- ["What is snow?", Frozen water that falls as flakes., instructions, "Yes"]
