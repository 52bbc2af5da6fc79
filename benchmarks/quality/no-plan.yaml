description: The built-in critic's seven yes/no questions alone, with no look at what the request calls for.
critics:
  - critique:
      aspects: [accuracy, completeness, logic, clarity, instructions, conduct, privacy]
      extra_aspects: false
